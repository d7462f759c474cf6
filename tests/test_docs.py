import re
import runpy
import shlex
from pathlib import Path

import pytest
import typer

import wordstab
from wordstab.cli.main import app

from made_up_text import write_corpus

ROOT = Path(__file__).parent.parent
GENERATOR = runpy.run_path(ROOT / "docs" / "generate.py")
PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").rglob("*.md"))]
COMMANDS = dict(GENERATOR["commands"](typer.main.get_command(app)))


def commands_in(page):
    """The wordstab commands in a page's shell blocks, each as its words."""
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("wordstab ")]


@pytest.mark.parametrize("name", GENERATOR["PAGES"])
def test_the_reference_is_up_to_date(name):
    written = (ROOT / "docs" / name).read_text(encoding="utf-8")
    assert written == GENERATOR["page"](name), "run `make docs`"


def test_every_command_and_function_has_help():
    for name, command in COMMANDS.items():
        assert command.help and all(each.help for each in command.params), name
        assert "db" in [each.name for each in command.params], name
    assert all(getattr(wordstab, name).__doc__ for name in wordstab.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_exist(page):
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
    for words in commands_in(page):
        command = (
            COMMANDS.get(f"wordstab {words[0]}") or COMMANDS[f"wordstab {words[0]} {words[1]}"]
        )
        known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if re.fullmatch(r"--[a-z-]+", word)} <= known, words


def test_the_readmes_commands_run(run, tmp_path, monkeypatch):
    for file in write_corpus(tmp_path / "texts").iterdir():
        file.write_text(file.read_text().replace("t1w1 ", "liberty "))
    monkeypatch.chdir(tmp_path)
    commands = [words for words in commands_in(ROOT / "README.md") if words[0] != "serve"]
    assert len(commands) >= 5
    for words in commands:
        result = run(*words)
        assert result.exit_code == 0, (words, result.stderr)
    assert (tmp_path / "parquet" / "stabilities.parquet").exists()
