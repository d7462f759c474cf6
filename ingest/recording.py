"""Noting which files an `ingest_` function read, and how, so that a report can say so."""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from wordstab.db import Database, Row, results
from wordstab.db.ingestions import Ingestion
from wordstab.db.inputs import WALS, InputKind
from wordstab.ingest.files.digests import checksum
from wordstab.options.annotations import plain
from wordstab.options.arguments import as_path

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_PATHS = ("paths", "path", "files", "ids", "index", "vref")
_NOT_OF_READING = ("db", "jobs", "replace", "study")


def recorded(
    makes: InputKind,
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """What the function makes is named by the rows that it returns, or else by its `name`."""

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        signature, reader = inspect.signature(function), function.__name__.removeprefix("ingest_")

        @wraps(function)
        def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
            bound = signature.bind(*args, **kwargs)
            given = bound.arguments
            given |= {key: list(it) for key, it in given.items() if isinstance(it, Iterator)}
            database = Database(given.get("db"))
            database.check_if_present()
            result = function(*bound.args, **bound.kwargs)
            files = [file for key in _PATHS if key in given for file in described_files(key, given)]
            options = {
                key: option
                for key, value in given.items()
                if key not in (*_PATHS, *_NOT_OF_READING)
                and (option := _as_json(value)) not in (signature.parameters[key].default, [])
            }
            names = (
                [row[makes] for row in result]
                if isinstance(result, list)
                else [given.get("name", WALS.name)]
            )
            notes = [Ingestion(makes, name, reader, options, files) for name in names]
            results.run(database, notes)
            return result

        return call

    return decorate


def described_files(argument: str, given: Row) -> list[Row]:
    items = _items(given[argument])
    paths = [as_path(it) for it in items if isinstance(it, str | os.PathLike)]
    # A list of strings may be the ids themselves, even where those are names of files.
    are_ids = argument == "ids" and len(items) > len(_items(given["files"]))
    if are_ids or len(paths) < len(items) or not all(map(os.path.exists, paths)):
        return [{"argument": argument, "name": f"{argument} in memory", "in_memory": True}]
    return [{"argument": argument, "name": it.resolve().name, **checksum(it)} for it in paths]


def _items(value: Any) -> list[Any]:
    """Without the blanks that stand for no file."""
    items = value if isinstance(value, list | tuple | set) else [value]
    return [it for it in items if it is not None and not (isinstance(it, str) and not it)]


def _as_json(value: Any) -> Any:
    value = plain(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, str | int | float | None):
        return value
    return ["" if each is None else _as_json(each) for each in value]  # TOML has no null
