"""Reading a study file, and finding its mistakes before any work starts."""

import inspect
import math
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, time
from itertools import product
from pathlib import Path
from typing import Any, get_type_hints

import wordstab
from wordstab.compute.training.planning import Request
from wordstab.db.leaving import WITHHELD
from wordstab.db.names import check_name
from wordstab.errors import InputError, did_you_mean
from wordstab.ingest.files.decoding import read_text
from wordstab.options.annotations import checked, wanted
from wordstab.options.arguments import Names, as_names, as_path, as_paths
from wordstab.options.depths import Depth, Depths, Ks
from wordstab.options.settings import Runs, Settings
from wordstab.workflows.study_paths import Places
from wordstab.workflows.study_steps import ANALYSES, INPUTS

MAX_GRID = 10_000

Keys = dict[str, Any]  # of one table in the file

_SETTINGS = get_type_hints(Settings, include_extras=True)
_NOT_ARGUMENTS = ("kind", "group", "collection")
_FILE_KEYS = {
    "name": str,
    "scheduler": str,
    "inputs": list[Keys],
    "ensembles": list[Keys],
    "analyses": list[Keys],
}
_ENSEMBLE_KEYS = _SETTINGS | {
    "corpora": Names,
    "name": str,
    "study": str,
    "runs": Runs,
    "k": Ks,
    "depth": Depth,
    "approximate": bool,
    "grid": dict[str, list[Any]],
    "variants": dict[str, list[Any]],
}


@dataclass(frozen=True)
class Source:
    kind: str
    arguments: Keys
    group: str | None

    @property
    def paths(self) -> list[Path]:
        keys = INPUTS[self.kind].paths
        return [path for key in keys for path in as_paths(self.arguments.get(key, []))]


@dataclass(frozen=True)
class Question:
    """One [[analyses]] table."""

    kind: str
    arguments: Keys
    # The function's first argument, if the table leaves it open: the study, or each of its
    # ensembles that match the globs.
    open_argument: str | None
    study: str
    ensembles: list[str]

    @property
    def paths(self) -> list[Path]:
        """The folder of its encoder, unless that is a name on the hub."""
        given = [self.arguments.get(key) for key in ("model", "encoder")]
        return [as_path(each) for each in given if each and as_path(each).is_dir()]


@dataclass(frozen=True)
class Study:
    inputs: list[Source]
    requests: list[tuple[str, Request]]  # with their studies. A corpus may be a glob or a group.
    analyses: list[Question]
    scheduler: str | None
    places: Places


def read_study(path: Path, data: Path | None) -> Study:
    text, places = read_text(path), Places(data, path.parent)
    with located(str(path)):
        try:
            file = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{error}; write TOML, with plain quotes and spaces, and with / in paths."
            ) from error
        file = _checked(file, _FILE_KEYS)
        name = file.get("name", path.stem)
        check_name(name)
        study = Study([], [], [], file.get("scheduler"), places)
        for number, table in enumerate(file.get("inputs", []), 1):
            with located(f"[[inputs]] {number}"):
                study.inputs.append(_input(table, places, name))
        for number, table in enumerate(file.get("ensembles", []), 1):
            with located(f"[[ensembles]] {number}"):
                study.requests.extend(_grid(table, name))
        for number, table in enumerate(file.get("analyses", []), 1):
            with located(f"[[analyses]] {number}"):
                study.analyses.append(_analysis(table, name))
        if not (study.inputs or study.requests or study.analyses):
            raise InputError("It has no [[inputs]], [[ensembles]] or [[analyses]].")
    return study


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        error.argument = None  # it is a key of the file, and no flag
        raise


def _input(table: Keys, places: Places, study: str) -> Source:
    kind = INPUTS[_kind(table, INPUTS)]
    types, required = _parameters(kind.function)
    if "texts" in types:  # what is in memory has no place in a file
        del types["texts"]
        required.append("paths")
    types |= get_type_hints(kind.options) if kind.options else {}
    types |= dict.fromkeys(kind.paths, Names) | {"kind": str, "group": str}
    if kind.paths:
        types["collection"] = str
        if "collection" in table:
            table = {kind.paths[0]: "."} | table
    table = _checked(table, types, required)
    arguments = {key: value for key, value in table.items() if key not in _NOT_ARGUMENTS}
    for key in (key for key in kind.paths if key in arguments):
        found = [
            path
            for each in as_names(arguments[key])
            for path in places.find(each, table.get("collection"), may_be_own=key != kind.paths[0])
        ]
        arguments[key] = found[0] if len(found) == 1 else found
    if "study" in types:
        arguments.setdefault("study", study)
    return Source(table["kind"], arguments, table.get("group"))


def _grid(table: Keys, study: str) -> list[tuple[str, Request]]:
    table = _checked(table, _ENSEMBLE_KEYS, ["corpora"])
    grid, variants = table.get("grid", {}), table.get("variants", {})
    for name, values in (*grid.items(), *variants.items()):
        for value in values:
            _checked({name: value}, _SETTINGS)
        if not values:
            raise InputError(f"{name} has no values.")
    if both := grid.keys() & (table.keys() | variants.keys()):
        raise InputError(f"{min(both)} is in the grid and is also set outside it; keep one.")
    changes = [{}, *({name: value} for name, values in variants.items() for value in values)]
    size = len(changes) * math.prod(map(len, grid.values()))
    if size > MAX_GRID:
        raise InputError(f"The grid has {size:,} ensembles, and the limit is {MAX_GRID:,}.")
    base = {key: value for key, value in table.items() if key in _SETTINGS}
    settings = [
        base | dict(zip(grid, values, strict=True)) | change
        for values in product(*grid.values())
        for change in changes
    ]
    depths = Depths.if_given(table.get("k"), table.get("depth"), table.get("approximate", False))
    study = table.get("study", study)
    check_name(study)
    return [
        (study, Request(corpus, given, table.get("runs"), depths, table.get("name")))
        for corpus in as_names(table["corpora"])
        for given in settings
    ]


def _analysis(table: Keys, study: str) -> Question:
    types, required = _parameters(ANALYSES[_kind(table, ANALYSES)])
    first = required[0]
    scope: Keys = {"kind": str}
    if is_open := first == "study" or (first == "ensemble" and first not in table):
        scope |= {"study": str} if first == "study" else {"study": str, "ensembles": Names}
    table = _checked(table, types | scope, required[1:] if is_open else required)
    arguments = {key: value for key, value in table.items() if key not in scope}
    study, globs = table.get("study", study), as_names(table.get("ensembles", "*"))
    return Question(table["kind"], arguments, first if is_open else None, study, globs)


def _kind(table: Keys, kinds: Mapping[str, object]) -> str:
    kind = str(table.get("kind", ""))
    if kind not in kinds:
        raise InputError(f"kind is {kind!r}; choose one of {', '.join(kinds)}.")
    return kind


def _parameters(name: str) -> tuple[Keys, list[str]]:
    """The types of an API function's arguments, and which of them it needs."""
    function = getattr(wordstab, name)
    parameters = [
        each
        for each in inspect.signature(function).parameters.values()
        if each.kind != each.VAR_KEYWORD
        and each.name not in ("db", "jobs", "replace", "scheduler", "threads")
    ]
    hints = get_type_hints(function, include_extras=True)
    required = [each.name for each in parameters if each.default is each.empty]
    return {each.name: hints[each.name] for each in parameters}, required


def _checked(table: Keys, types: Keys, required: Sequence[str] = ()) -> Keys:
    """The table with its values as the Python API would have them."""
    fitted = {}
    for key, value in table.items():
        if key not in types:
            hint = did_you_mean(key.lower(), types) or f" The keys are {', '.join(types)}."
            raise InputError(f"There is no key {key!r}.{hint}")
        if key not in _FILE_KEYS and WITHHELD in str(value):
            raise InputError(
                f"The report that wrote this file withheld {key}; fill it in, or ask its author "
                "for the file of `wordstab report --documents`."
            )
        if isinstance(value, date | time):
            raise InputError(f"{key} is {value}, which TOML reads as a date or time; quote it.")
        fitted[key] = checked(key, value, types[key], called=key)
        if isinstance(value, dict) and not isinstance(fitted[key], dict):  # Python takes its keys
            raise InputError(f"{key} is a table; give {wanted(types[key])}.")
    for key in required:
        if key not in table:
            raise InputError(f"The key {key!r} is missing.")
    return fitted
