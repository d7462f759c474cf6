"""What can be fetched: the pins in the CSV files beside this one, and whom to credit."""

import csv
from collections import defaultdict
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path, PurePosixPath

from wordstab.errors import InputError, did_you_mean


def _rows(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


# For each collection, a glob on its files and the credit for them.
CREDITS = {
    collection: {row["glob"]: row["credit"] for row in rows}
    for collection, rows in groupby(_rows("credits"), itemgetter("collection"))
}


@dataclass(frozen=True)
class Pin:
    file: str  # within the collection's folder
    repo: str
    commit: str
    path: str
    git_blob_sha1: str
    iso639_3: str = ""

    @property
    def address(self) -> str:
        return f"{self.repo}/{self.commit}/{self.path}"


@cache
def pins(collection: str) -> list[Pin]:
    if collection not in CREDITS:
        raise InputError(
            f"There is no collection {collection!r}; choose one of {', '.join(CREDITS)}."
        )
    own = [Pin(**row) for row in _rows(collection)]
    if collection == "english":  # the tutorial's speeches are one of its domains
        own += [replace(pin, file=f"speeches-sotu/{pin.file}") for pin in pins("sotu")]
    return own


def pinned_under(collection: str, glob: str) -> dict[PurePosixPath, list[Pin]]:
    """The files and folders that a glob will find once all is fetched, each with its pins."""
    wanted, found = PurePosixPath(glob).parts, defaultdict(list)
    for pin in pins(collection):
        start = pin.file.split("/")[: len(wanted)]
        if len(start) == len(wanted) and all(map(fnmatchcase, start, wanted)):
            found[PurePosixPath(*start)].append(pin)
    return dict(sorted(found.items()))


def near_paths(collection: str, typed: str) -> str:
    """A sentence that names what the collection has in place of a path that it lacks."""
    depth = len(PurePosixPath(typed).parts)
    names = [str(path) for path in pinned_under(collection, "*/" * depth)]
    return did_you_mean(typed, names)
