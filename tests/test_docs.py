import re
import runpy
import shlex

import pytest
import typer

import wordstab
from wordstab.cli.main import app

from made_up_text import write_corpus
from manual import DOCS, ROOT, commands, prose

GENERATOR = runpy.run_path(ROOT / "docs" / "generate.py")
MANUAL = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
PAGES = sorted({*ROOT.glob("*.md"), *MANUAL})
COMMANDS = dict(GENERATOR["commands"](typer.main.get_command(app)))
# A name with an underscore: alone, as a column of a view, or called.
NAME = r"(?:\w+\.)?([a-z]\w*_\w+)(?:\(.*\))?"
# Of click, Datasette, nginx, gensim and transformers.
FOREIGN_NAMES = {
    "author_gender",
    "product_id",
    "--help",
    "--setting",
    "corpus_file",
    "proxy_pass",
    "save_pretrained",
}


def commands_in(page):
    """The wordstab commands in a page's shell blocks, each as its words."""
    return [shlex.split(line, comments=True)[1:] for line in commands(page, "wordstab ")]


def flags_of(command):
    return {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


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
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)
    for words in commands_in(page):
        command = (
            COMMANDS.get(f"wordstab {words[0]}") or COMMANDS[f"wordstab {words[0]} {words[1]}"]
        )
        assert flags_in(" ".join(words)) <= flags_of(command), words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_benchmarks_exist_and_take_their_flags(page):
    text = prose(page).replace("\\\n", " ")
    for script, arguments in re.findall(r"(?:benchmarks/|\| `)(\w+\.py)([^`\n]*)", text):
        source = (ROOT / "benchmarks" / script).read_text(encoding="utf-8")
        assert flags_in(arguments) <= flags_in(source), script


@pytest.fixture(scope="module")
def known_names():
    """Every flag, and every name in the references, the readers, the site and the tables."""
    benchmarks = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("benchmarks/*.py"))
    sources = [DOCS / name for name in GENERATOR["PAGES"]]
    for pattern in (
        "ingest/**/*.py",
        "publish/*.py",
        "db/analysis.py",
        "workflows/check/*.py",
        "sql/migrations/*.sql",
    ):
        sources += ROOT.glob(pattern)
    names = re.findall(r"\w+", "".join(path.read_text(encoding="utf-8") for path in sources))
    return {*names, *flags_in(benchmarks)}.union(*map(flags_of, COMMANDS.values()))


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_flags_views_and_columns_in_prose_exist(page, known_names):
    spans = re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", prose(page)))
    flags = flags_in(" ".join(each for each in spans if each.startswith(("--", "wordstab "))))
    names = {found[1] for each in spans if (found := re.fullmatch(NAME, each))}
    assert (flags | names) - known_names - FOREIGN_NAMES == set()


def test_the_readmes_commands_run(run, tmp_path, monkeypatch):
    for file in write_corpus(tmp_path / "texts").iterdir():
        file.write_text(file.read_text().replace("t1w1 ", "liberty "))
    monkeypatch.chdir(tmp_path)
    lines = [words for words in commands_in(ROOT / "README.md") if words[0] != "serve"]
    assert len(lines) >= 5
    for words in lines:
        result = run(*words)
        assert result.exit_code == 0, (words, result.stderr)
    assert (tmp_path / "parquet" / "stabilities.parquet").exists()
