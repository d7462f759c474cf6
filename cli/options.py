"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Option

from wordstab.options.reading import VectorFormat, VectorType

DEFAULT_DB = Path("wordstab.duckdb")

Db = Annotated[Path, Option("--db", envvar="WORDSTAB_DB", help="The database file.")]
Replace = Annotated[
    bool, Option("--replace", help="Replace what has this name, with all results from it.")
]
ReplaceResult = Annotated[
    bool, Option("--replace", help="Replace another result that has this --name.")
]
ReplaceFile = Annotated[
    bool, Option("--replace", help="Overwrite a file that someone else wrote or edited.")
]
Examples = Annotated[
    bool,
    Option(
        "--examples",
        help="Include what quotes the texts: sentences with their documents' names, paraphrases "
        "and rare words.",
    ),
]
Documents = Annotated[
    bool,
    Option(
        "--documents",
        help="Include the documents' names and metadata, and the conditions and patterns that "
        "chose and cleaned them.",
    ),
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

# How vector files are read. Each flag is given once for all of them, or once for each.
_EACH = " Once, or once for each file."
VectorFormats = Annotated[
    list[str] | None,
    Option(
        metavar="|".join(get_args(VectorFormat)), help=f"Default: told from the content.{_EACH}"
    ),
]
IdFiles = Annotated[list[Path] | None, Option(help=f"The ids of a matrix's rows.{_EACH}")]
IdColumns = Annotated[list[str] | None, Option(help=f"A table's column of ids.{_EACH}")]
VectorColumns = Annotated[
    list[str] | None, Option(help=f"The column, array or tensor of vectors.{_EACH}")
]
VectorTypes = Annotated[
    list[str] | None,
    Option(
        metavar="|".join(get_args(VectorType)),
        help=f"What whole numbers or bytes stand for.{_EACH}",
    ),
]
Encodings = Annotated[list[str] | None, Option(help=f"Text encoding, such as cp1251.{_EACH}")]
AllowPickle = Annotated[
    bool, Option("--allow-pickle", help="Load pickles, such as gensim's models. They run code.")
]
Mirror = Annotated[
    str | None, Option(help="A folder or URL to take public data from, in place of GitHub.")
]
