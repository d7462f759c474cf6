"""Programs written against a release keep working: a line of interface.txt is never taken away.

`python tests/releases/test_public_interface.py` adds the lines for what is new.
"""

import inspect
import tempfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args

import typer

import wordstab
from wordstab.cli.main import app
from wordstab.db import Database
from wordstab.db.sql_files import definitions
from wordstab.publish.skeleton.plugins.wordstab_pages import PAGES

PINNED = Path(__file__).with_name("interface.txt")


def command_lines(command, name):
    if hasattr(command, "commands"):
        for part, each in command.commands.items():
            yield from command_lines(each, f"{name} {part}")
        return
    for kind, prefix in (("argument", "takes"), ("option", "has")):
        given = [each for each in command.params if each.param_type_name == kind]
        words = [word for each in given for word in (*each.opts, *each.secondary_opts)]
        yield f"command {name} {prefix}: {' '.join(words)}"


def python_lines():
    for name in wordstab.__all__:
        thing = getattr(wordstab, name)
        if isinstance(thing, type) and issubclass(thing, Exception):
            yield f"error {name} is: {' '.join(each.__name__ for each in thing.__mro__[1:-3])}"
            continue
        signature = inspect.signature(thing)
        parameters = signature.parameters.values()
        named = [each.name for each in parameters if each.kind == each.KEYWORD_ONLY]
        placed = [each.name for each in parameters if each.kind != each.KEYWORD_ONLY]
        yield f"python {name} takes: {' '.join(placed)}"
        yield f"python {name} has: {' '.join(named)}"
        result = (*get_args(signature.return_annotation), signature.return_annotation)[0]
        if is_dataclass(result):
            yield f"python {name} gives: {' '.join(field.name for field in fields(result))}"


def relation_lines(db):
    with Database(db).read() as session:
        for each in sorted(definitions(), key=lambda each: each.name):
            if each.is_public and each.kind == "view":
                yield f"view {each.name} has: {' '.join(session.column_types(each.name))}"
            elif each.is_public:
                arguments = each.body.partition("(")[2].partition(")")[0].replace(",", "")
                yield f"macro {each.name} takes: {arguments}"


def interface(db):
    lines = [
        *sorted(command_lines(typer.main.get_command(app), "wordstab")),
        *python_lines(),
        *relation_lines(db),
        f"site has: {' '.join(f'/{page}' for page in PAGES)}",
    ]
    return parsed(lines)


def parsed(lines):
    return {name: words.split() for name, _, words in (line.partition(":") for line in lines)}


def pinned():
    return parsed(PINNED.read_text().splitlines())


def test_nothing_released_is_gone(trained_original):
    now = interface(trained_original)
    for name, words in pinned().items():
        if name.endswith("takes"):
            assert now[name][: len(words)] == words, name
        else:
            assert set(now[name]) >= set(words), name


def test_all_that_is_public_is_pinned(trained_original):
    assert interface(trained_original) == pinned(), f"run `python {__file__}`"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with Database(Path(folder, "a.duckdb")).write():
            pass
        test_nothing_released_is_gone(Path(folder, "a.duckdb"))
        found = interface(Path(folder, "a.duckdb"))
    PINNED.write_text("".join(f"{' '.join([f'{name}:', *found[name]])}\n" for name in found))
