"""A user's files as a paraphrase set."""

from collections.abc import Iterable
from itertools import islice
from random import Random
from typing import Annotated

import pyarrow as pa

from wordstab.db import Database, DatabasePath, Row
from wordstab.db.names import check_name
from wordstab.db.reference import put_set
from wordstab.errors import InputError
from wordstab.ingest.benchmarks.grids import Columns, data_files, digest, numbered_table
from wordstab.ingest.files.decoding import open_text
from wordstab.ingest.files.tables import MAX_ROWS
from wordstab.ingest.languages.codes import iso639_3
from wordstab.ingest.paraphrases.formats import Pair, read_pairs
from wordstab.ingest.recording import recorded
from wordstab.options.annotations import Range
from wordstab.options.arguments import Names, Paths, as_names, as_paths

_LINKS = pa.list_(pa.list_(pa.int32()))
_TYPES = (pa.string(), pa.string(), pa.float64(), pa.float64(), pa.bool_(), _LINKS, _LINKS)


@recorded("paraphrases")
def ingest_paraphrases(
    name: str,
    paths: Paths,
    *,
    language: str = "eng",
    text_column: Names | None = None,
    rating_column: str | None = None,
    label_column: str | None = None,
    min_words: int = 1,
    sample: Annotated[int, Range(1, MAX_ROWS)] | None = None,
    include: Names | None = None,
    encoding: str | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> Row:
    """Read pairs of phrases, for probing an encoder.

    It reads PPDB 2.0 rules and ratings, MRPC, MultiMWA, jacana's JSON, and tables of pairs. Returns
    their row of `paraphrase_sets`.

    Args:
        name: A name for the set.
        paths: Files, folders or archives.
        language: The ISO 639 code of the phrases' language, which picks the lexicons.
        text_column: The column of text, or the two columns of a pair. Without a header they are
            column1, column2 and so on.
        rating_column: The column of ratings.
        label_column: The column of labels.
        min_words: Keep the pairs whose longer phrase has at least this many words.
        sample: Keep this many pairs. They are drawn at random, but are the same every time.
        include: Read only the files that match these globs.

    Example:
        >>> wordstab.ingest_paraphrases("ppdb", "ppdb-sample.tsv", sample=20)["pairs"]
        20
    """
    check_name(name)
    database, files, code = Database(db), as_paths(paths), iso639_3(language)
    columns = Columns(tuple(as_names(text_column)), rating_column, label_column)
    wanted = (
        pair
        for source in data_files(files, include)
        for pair in read_pairs(open_text(source, encoding), columns)
        if max(pair.phrase_a.count(" "), pair.phrase_b.count(" ")) + 1 >= min_words
    )
    pairs = _drawn(wanted, sample) if sample else list(islice(wanted, MAX_ROWS + 1))
    place = ", ".join(map(str, files[:3]))
    if not pairs:
        raise InputError(f"{place}: no pairs were found; check --include and --min-words.")
    if len(pairs) > MAX_ROWS:
        raise InputError(f"{place}: has over {MAX_ROWS:,} pairs; draw some with --sample.")
    table = numbered_table(pairs, "pair", pa.schema(zip(Pair._fields, _TYPES, strict=True)))
    with database.write() as session:
        row = {"paraphrases": name, "language": code, "digest": digest(pairs, code)}
        put_set(session, "paraphrases", table, replace, **row)
        return session.select("paraphrase_sets", paraphrases=name)[0]


def _drawn(pairs: Iterable[Pair], size: int) -> list[Pair]:
    """A reservoir sample, since PPDB has 100 million rules."""
    random = Random(0)
    kept: list[Pair] = []
    for seen, pair in enumerate(pairs):
        if seen < size:
            kept.append(pair)
        elif (place := random.randrange(seen + 1)) < size:
            kept[place] = pair
    return kept
