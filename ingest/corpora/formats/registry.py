"""Which reader a file gets."""

import re

from wordstab.ingest.corpora.formats import markup, plain, records, treebanks, wikipedia
from wordstab.ingest.corpora.formats.interface import CorpusFile, Reader
from wordstab.reading import CorpusFormat

READERS: dict[CorpusFormat, Reader] = {
    "prose": plain.read_prose,
    "sentences": plain.read_sentences,
    "documents": plain.read_documents,
    "csv": records.read_csv,
    "jsonl": records.read_jsonl,
    "parquet": records.read_parquet,
    "conllu": treebanks.read_conllu,
    "xml": markup.read_xml,
    "wikipedia": wikipedia.read_dump,
    "wikiextractor": wikipedia.read_extracted,
}
_SUFFIXES: dict[str, CorpusFormat] = {
    ".csv": "csv", ".tsv": "csv", ".tab": "csv",
    ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl",
    ".conllu": "conllu",
    ".xml": "xml", ".tei": "xml", ".html": "xml", ".htm": "xml", ".xhtml": "xml",
}  # fmt: skip
# These starts say more than a suffix does.
_SIGNATURES: dict[str, CorpusFormat] = {
    r"(<\?xml[^>]*>\s*)?<mediawiki\b": "wikipedia",
    r'<doc id="[^"]*"[^\n]* title="': "wikiextractor",
    r'\{"id": "\d+", ("revid": "\d+", )?"url": "[^"]*curid=': "wikiextractor",
}
_STARTS: dict[str, CorpusFormat] = {
    r"<\?xml|<TEI\b|<teiCorpus\b|(?i:<!doctype|<html)": "xml",
    r'\{\s*"[^"\n]*"\s*:': "jsonl",
    r"(#.*\n)*1(-\d+)?(\t[^\t\n]+){9}(\n|$)": "conllu",
}


def choose_reader(file: CorpusFile) -> Reader:
    if file.options.format:
        return READERS[file.options.format]
    if file.source.head.startswith(b"PAR1\x15") or file.source.suffix == ".parquet":
        return READERS["parquet"]
    start = file.text.sample.lstrip()
    found = _match(_SIGNATURES, start) or _SUFFIXES.get(file.source.suffix)
    found = found or _match(_STARTS, start)
    if not found and file.source.named and file.options.text_column:
        found = "csv"  # Excel saves tab-separated tables as .txt
    if not found and file.source.named and file.options.text_element:
        found = "xml"
    return READERS[found] if found else plain.read_text


def _match(patterns: dict[str, CorpusFormat], start: str) -> CorpusFormat | None:
    return next((found for pattern, found in patterns.items() if re.match(pattern, start)), None)
