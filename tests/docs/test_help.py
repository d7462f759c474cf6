"""The help of every function and command explains its arguments and has an example that runs."""

import doctest
import inspect
import re
import shlex
import shutil
from contextlib import chdir
from functools import wraps

import pytest
import typer

import wordstab
from wordstab.api import public
from wordstab.cli.main import app

from manual import DOCS, examples, prose

REFERENCE = DOCS / "python.md"
SHARED = re.findall(r"(?m)^\| `(\w+)` \|", prose(REFERENCE))
CALLABLES = [name for name in wordstab.__all__ if not name.endswith("Error")]
# These download, serve for ever or take long, and have tests of their own. Here only their
# examples' arguments are checked.
NOT_RUN = ("fetch", "serve", "demo", "analyze_paraphrases")


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


COMMANDS = dict(commands(typer.main.get_command(app)))


def example_of(name):
    """A command's example, as the words of each line."""
    lines = COMMANDS[name].help.partition("\b\nExample:\n")[2].splitlines()
    return [shlex.split(line)[1:] for line in lines]


@pytest.mark.parametrize("name", CALLABLES)
def test_a_docstring_explains_each_parameter_and_has_an_example(name):
    thing = getattr(wordstab, name)
    text, _, example = inspect.getdoc(thing).partition("\nExample:\n")
    explained = re.findall(r"(?m)^    (\w+): \S", text.partition("\nArgs:\n")[2])
    own = [each for each in inspect.signature(thing).parameters if each not in SHARED]
    assert [each for each in explained if each not in SHARED] == own
    assert ">>> " in example and (f"wordstab.{name}(" in example or not name.islower())


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_ends_with_a_valid_example(name):
    assert example_of(name), "end its docstring with an example, as the other commands do"
    *_, words = example_of(name)
    named = name.split()
    assert words[: len(named)] == named
    COMMANDS[name].make_context(name, words[len(named) :])


@pytest.fixture(scope="module")
def prepared(example_files, tmp_path_factory):
    """The folder that the examples take for granted, made as the reference says."""
    folder = tmp_path_factory.mktemp("help")
    shutil.copytree(example_files, folder, dirs_exist_ok=True)
    study = next(text for kind, text in examples(DOCS / "studies.md") if kind == "toml")
    (folder / "novels.toml").write_text(study, encoding="utf-8")
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.delenv("WORDSTAB_DB", raising=False)
        exec(list(examples(REFERENCE))[-1][1], {})
    return folder


@pytest.fixture
def db(prepared, tmp_path, monkeypatch):
    shutil.copytree(prepared, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WORDSTAB_DB", raising=False)
    return tmp_path / "wordstab.duckdb"


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLABLES)
def test_a_docstrings_example_runs(name, db, monkeypatch):
    thing = getattr(wordstab, name)
    if name in NOT_RUN:
        monkeypatch.setattr(wordstab, name, public(wraps(thing)(lambda *_, **__: None)))
    test = doctest.DocTestParser().get_doctest(thing.__doc__, {"wordstab": wordstab}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


@pytest.mark.slow
@pytest.mark.parametrize("name", [it for it in COMMANDS if it.replace(" ", "_") not in NOT_RUN])
def test_a_commands_example_runs(name, run):
    for words in example_of(name):
        result = run(*words)
        assert result.exit_code == 0, (words, result.stderr)
