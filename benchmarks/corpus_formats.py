"""Writes one text in each format, and measures reading it, and then each way to prepare it.

Usage: python benchmarks/corpus_formats.py CORPUS [--tokens N] [--only NAME...]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from backports import zstd

from wordstab.ingest.corpora.batches import unpacked
from wordstab.ingest.corpora.reader import Reading
from wordstab.options.reading import ReadingOptions

Sentences = list[list[str]]


class Format(NamedTuple):
    document: Callable[[int, Sentences], str]
    sentences: int  # in a document
    start: str = ""
    end: str = ""
    is_a_file_each: bool = False


def prose(sentences: Sentences) -> str:
    return " ".join(" ".join(words).capitalize() + "." for words in sentences)


def joined(template: str, sentences: Sentences, before: str = "", after: str = "") -> str:
    return "".join(
        before + "".join(template.format(word=word, s=s) for word in words) + after
        for s, words in enumerate(sentences)
    )


def record(number: int, sentences: Sentences) -> str:
    return json.dumps({"id": number, "user": {"name": "ann"}, "score": 3, "body": prose(sentences)})


def page(number: int, sentences: Sentences) -> str:
    line = "<TextLine><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextLine>\n"
    lines = "".join(map(line.format, textwrap.wrap(prose(sentences), 50)))
    return f"<PcGts><Page><TextRegion>{lines}</TextRegion></Page></PcGts>"


def alto(number: int, sentences: Sentences) -> str:
    word = '<String HPOS="10" VPOS="20" WIDTH="30" HEIGHT="9" CONTENT="{word}"/><SP/>\n'
    blocks = joined(word, sentences, "<TextBlock><TextLine>", "</TextLine></TextBlock>")
    return f"<alto>{blocks}</alto>"


def cues(number: int, sentences: Sentences) -> str:
    lines = enumerate(textwrap.wrap(prose(sentences), 60), 1)
    return "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{line}\n\n" for n, line in lines)


def article(number: int, sentences: Sentences) -> str:
    return (
        f"  {number} of 9 DOCUMENTS\n\n  Gazette\n\n  March 3, 2010\n\nLENGTH: 5 words\n\n"
        f"{textwrap.fill(prose(sentences), 78)}\n\nLOAD-DATE: March 4, 2010\n\n"
    )


FORMATS = {
    "plain.txt": Format(lambda n, text: prose(text) + "\n", 30),
    "vertical.vrt": Format(
        lambda n, text: (
            f'<text id="{n}">\n'
            + joined("{word}\tNN\t{word}\n", text, "<s>\n", "</s>\n")
            + "</text>\n"
        ),
        100,
    ),
    "tokens.csv": Format(
        lambda n, text: joined(f'{n},{{s}},"{{word}}","{{word}}",NOUN\n', text),
        100,
        "doc_id,sentence_id,token,lemma,upos\n",
    ),
    "array.json": Format(lambda n, text: record(n, text) + ",", 2, "[", '{"body": "End"}]'),
    "comments.zst": Format(lambda n, text: record(n, text) + "\n", 2),
    "ids.txt": Format(lambda n, text: f"@@{n} {prose(text)}\n", 100),
    "alto.xml": Format(alto, 2000, is_a_file_each=True),
    "page.xml": Format(page, 2000, is_a_file_each=True),
    "film.srt": Format(cues, 4000, is_a_file_each=True),
    "nexis.txt": Format(article, 30),
}
PREPARATIONS = {
    "strip": {"strip": [r"\[[^]]*\]"], "drop_urls": True, "drop_gutenberg": True},
    "hyphens": {"join_hyphens": True},
    "lemmas": {"unit": "lemma", "fold_letters": True},
    "phrases": {"find_phrases": True},
    "duplicates": {"drop_near_duplicates": True, "format": "documents"},
}


def write(path: Path, format: Format, lines: Iterator[str]) -> None:
    groups = iter(lambda: [line.split() for line in islice(lines, format.sentences)], [])
    documents = (format.document(number, group) for number, group in enumerate(groups, 1))
    if format.is_a_file_each:
        path.mkdir()
        for number, document in enumerate(documents):
            (path / f"{number}{path.suffix}").write_text(document, encoding="utf-8")
        return
    long_window = {zstd.CompressionParameter.window_log: 31}
    with (
        zstd.open(path, "wt", options=long_window, encoding="utf-8")
        if path.suffix == ".zst"
        else path.open("w", encoding="utf-8")
    ) as file:
        file.write(format.start)
        file.writelines(documents)
        file.write(format.end)


def write_sentences(corpus: Path, tokens: int, path: Path) -> None:
    reading = Reading(ReadingOptions(), "eng")
    chunks = unpacked(reading.batches(reading.chunks([corpus])))
    with path.open("w", encoding="utf-8") as file:
        for sentence in (sentence for each in chunks for sentence in each.items):
            print(*sentence.tokens, file=file)
            if (tokens := tokens - len(sentence.tokens)) <= 0:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--tokens", type=int, default=10_000_000)
    parser.add_argument("--only", nargs="+", default=[*FORMATS, *PREPARATIONS])
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    names = {name: name if name in FORMATS else "plain.txt" for name in arguments.only}
    if folder := arguments.write:
        write_sentences(arguments.corpus, arguments.tokens, folder / "sentences")
        for file in set(names.values()):
            with (folder / "sentences").open(encoding="utf-8") as lines:
                write(folder / file, FORMATS[file], lines)
        return
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, *sys.argv, "--write", folder], check=True)
        for name, file in names.items():
            reader = [sys.executable, Path(__file__).with_name("corpus_readers.py")]
            options = json.dumps(PREPARATIONS.get(name, {}))
            command = [*reader, Path(folder, file), "--options", options]
            output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
            print(f"{name}: {', '.join(output.partition(': ')[2].splitlines())}", flush=True)


if __name__ == "__main__":
    main()
