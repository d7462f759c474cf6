"""A command is what its function declares."""

import inspect
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import wordstab
from wordstab.cli.declarations import declaration
from wordstab.cli.main import app

FUNCTIONS = [name for name in wordstab.__all__ if name.islower()]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_is_read_from_the_source_is_what_python_imports(name):
    imported = dict(inspect.signature(getattr(wordstab, name)).parameters)
    assert declaration(name).takes_db == bool(imported.pop("db", None))
    assert list(map(str, declaration(name).parameters.values())) == list(
        map(str, imported.values())
    )


def test_no_commands_help_loads_a_heavy_library():
    script = """
import sys, typer
from wordstab.cli.main import app
commands = [typer.main.get_command(app)]
for command in commands:
    commands += getattr(command, "commands", {}).values()
    assert command.get_help(typer.Context(command))
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "duckdb", "pyarrow", "scipy", "numba", "datasette"} & set(loaded)


def test_a_flag_reaches_the_function_only_if_it_is_given(run, db, monkeypatch):
    calls = []

    def train(**given):
        calls.append(given)
        raise wordstab.InputError("is too large.", argument="min_count")

    monkeypatch.setattr(wordstab, "train", train)
    refused = run("train", "a", "b", "--dim", 100, "--epochs", 7, "--k", 3, "--k", 4)
    assert calls == [{"corpora": ["a", "b"], "dim": 100, "epochs": 7, "k": [3, 4], "db": db}]
    assert (refused.exit_code, refused.stderr) == (2, "Error: --min-count is too large.\n")
    assert "[default: 100]" in run("train", "--help").stdout


@pytest.mark.parametrize(
    ("line", "offered"),
    [("ingest le", "lexicon"), ("contrast a --wi", "--within"), ("train a --vary b", "bootstrap")],
)
def test_the_shell_completes_commands_flags_and_choices(line, offered):
    asked = {"_WORDSTAB_COMPLETE": "complete_bash", "COMP_WORDS": f"wordstab {line}"}
    completed = CliRunner().invoke(app, env=asked | {"COMP_CWORD": str(len(line.split()))})
    assert completed.stdout.split() == [offered]
