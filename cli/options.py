"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordstab.reading import VectorFormat

DEFAULT_DB = Path("wordstab.duckdb")

Db = Annotated[Path, Option("--db", envvar="WORDSTAB_DB", help="The database file.")]
Replace = Annotated[
    bool, Option("--replace", help="Replace what has this name, with all results from it.")
]
Ensemble = Annotated[str, Argument(help="Name of an ensemble.")]
Study = Annotated[str, Argument(help="Name of a study.")]
JoinStudy = Annotated[str | None, Option("--study", help="Put the result in this study.")]
Jobs = Annotated[
    int | None, Option("--jobs", help="Runs at a time. Default: as cores and memory allow.")
]
Scheduler = Annotated[
    str | None, Option("--scheduler", help="Train on the Dask cluster at this address.")
]
Approximate = Annotated[
    bool, Option("--approximate", help="Search a large vocabulary faster, at about 0.99 recall.")
]
K = Annotated[int | None, Option("--k", help="Neighbours to compare. Default: 10.")]
Ks = Annotated[
    list[int] | None,
    Option("--k", help="Neighbours to compare; repeatable. Default: 10 and 25."),
]
Depth = Annotated[
    int | None, Option("--depth", help="Neighbours to store for each word and run. Default: 25.")
]
Encoding = Annotated[str | None, Option("--encoding", help="Text encoding, such as cp1251.")]
Include = Annotated[list[str] | None, Option(help="Read only files that match; repeatable.")]
Strict = Annotated[bool, Option("--strict", help="Refuse an unreadable file; do not skip it.")]

# How a table of texts is read.
TextColumns = Annotated[
    list[str] | None,
    Option(help="A column of text; twice for pairs. Without a header: column1, column2, ..."),
]
RatingColumn = Annotated[str | None, Option(help="The column of ratings.")]
LabelColumn = Annotated[str | None, Option(help="The column of labels.")]

# How a vectors file is read.
VectorsFormat = Annotated[
    VectorFormat | None, Option(help="Default: told from each file's name and start.")
]
IdColumn = Annotated[str | None, Option(help="Parquet's column of ids.")]
VectorColumn = Annotated[str | None, Option(help="Parquet's column of vectors.")]
AllowPickle = Annotated[
    bool, Option("--allow-pickle", help="Load gensim models. They are pickles, which run code.")
]
