"""The study file that repeats all that a report covers."""

import inspect
import json
from collections.abc import Iterator, Mapping
from typing import Any

import wordstab
from wordstab.db import Row
from wordstab.db.results import Result
from wordstab.showing.blocks import one_line
from wordstab.workflows.report.scope import Scope
from wordstab.workflows.report.sections import SECTIONS
from wordstab.workflows.report.sources import Source, search_of
from wordstab.workflows.study_steps import ANALYSES


def study_file(scope: Scope, sources: list[Source], name: str) -> str:
    """`name` is that of a study for the ensembles that are in none."""
    head = (
        f"# Written by wordstab {wordstab.__version__}. To repeat the work in a new database:\n"
        "#   wordstab run study.toml --data FOLDER_OF_THE_INPUTS --db repeated.duckdb\n"
        f"name = {_value(name)}\n"
    )
    analyses = [_table("analyses", _arguments(each)) for each in scope.analyses]
    return "\n".join([head, *_inputs(scope, sources), *_ensembles(scope), *analyses])


def _studies_of(scope: Scope, ensemble: str) -> list[str | None]:
    return [study for study, members in scope.studies.items() if ensemble in members] or [None]


def _inputs(scope: Scope, sources: list[Source]) -> Iterator[str]:
    for source in (each for each in sources if not each.is_at_hand):
        notes = [f"{it.sha256}  {it.name}" for it in source.files if it.sha256 and not it.in_memory]
        notes += [f"This {source.gap}"] if source.gap else []
        comments = "".join(f"# {one_line(note)}\n" for note in notes)
        for study in _studies_of(scope, source.made[0]) if source.reader == "vectors" else [None]:
            yield comments + _table("inputs", source.table | {"study": study})


def _ensembles(scope: Scope) -> Iterator[str]:
    """With every setting, so that another version's defaults do not apply."""
    for each in (each for each in scope.ensembles if each.is_trained):
        own = {"name": each.name, "corpora": [each.recipe.corpus], "runs": len(each.runs)}
        settings = dict(each.recipe.settings)
        # As numbers, the epochs of corpora that were trained alike would be different setups.
        is_auto = each.recipe.changes.get("epochs") == "auto"
        if is_auto and settings["epochs"] == each.recipe.suited_epochs:
            settings["epochs"] = "auto"
        for study in _studies_of(scope, each.name):
            keys = own | {"study": study} | search_of(each) | settings
            yield _table("ensembles", keys)


def _arguments(result: Result) -> Row:
    taken = inspect.signature(getattr(wordstab, ANALYSES[result.kind])).parameters
    given = result.settings | SECTIONS[result.kind].arguments(result.settings)
    return {"kind": result.kind} | {key: given[key] for key in taken if key in given}


def _table(heading: str, keys: Row) -> str:
    lines = [f"{key} = {_value(value)}\n" for key, value in keys.items() if value not in (None, [])]
    return f"[[{heading}]]\n{''.join(lines)}"


def _value(value: Any) -> str:
    """JSON's strings, numbers and lists are TOML's too, but for the character DEL."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{_value(key)} = {_value(it)}' for key, it in value.items())} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
