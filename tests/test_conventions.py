"""Rules of the code that no linter knows."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import typer

from wordstab.cli.main import app
from wordstab.db.sql_files import SQL_FOLDER

ROOT = Path(__file__).parent.parent
LAYERS = ("cli", "compute", "db", "ingest", "publish", "workflows", "wordstab")
SOURCES = [path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")]
SQL = re.compile(
    r"\s*(select\s.*\b(from|as)\b|from [\w.]+$|insert into|delete from|update \S+ set|pragma \w"
    r"|(create|drop) (view|table|index|macro) \w|attach '|set \w+ =|comment on)|.*\b(order by|= \?)"
)


def strings(path):
    """The text of a file's string constants and f-strings, without docstrings."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    skipped = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            skipped.update(map(id, node.values))
            yield "".join(p.value if isinstance(p, ast.Constant) else "x" for p in node.values)
        elif isinstance(node, ast.Constant) and id(node) not in skipped:
            yield str(node.value)


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions count, and so do those for type checkers."""
    graph = grimp.build_graph("wordstab", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    TopologicalSorter(imports).prepare()  # its error names the circle
    assert len(imports) > 200


def test_sql_is_in_sql_files_alone():
    assert SQL.match("from x") and SQL.match("insert into x values (?)")
    assert [(path, text) for path in SOURCES for text in strings(path) if SQL.match(text)] == []


def test_only_db_and_sql_name_base_tables():
    outside = [path for path in SOURCES if ROOT / "db" not in path.parents]
    outside += ROOT.glob("publish/**/*.html")
    assert [path for path in outside if re.search(r"\bstore\.[a-z{]", path.read_text())] == []


def test_only_db_changes_tables():
    """The other layers hand typed records and Arrow tables to its writers."""
    writes = re.compile(r"session\.(insert|append|update|delete)\(")
    outside = [path for path in SOURCES if ROOT / "db" not in path.parents]
    assert [path for path in outside if writes.search(path.read_text())] == []


def test_every_query_and_template_is_used():
    texts = {text.removeprefix("queries/") for path in SOURCES for text in strings(path)}
    pages = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("publish/**/*.html"))
    included = "".join(path.read_text() for path in SQL_FOLDER.glob("templates/**/*.sql"))
    for folder in (SQL_FOLDER / "queries", SQL_FOLDER / "templates"):
        for path in folder.rglob("*.sql"):
            name, canned = path.relative_to(folder).as_posix(), path.stem.replace("_", "-")
            if path.parent.name == "pages":
                assert canned in texts or canned in pages or f"{canned}.json" in pages, name
            elif path.parent.name not in ("saved", "digests"):
                assert name.removesuffix(".sql") in texts or name in included, name


def test_help_lists_every_command(run):
    listed = re.findall(r"(?m)^  ([a-z]+) ", run("--help").stdout)
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)


def test_plugins_are_ascii_since_datasette_reads_them_in_the_locales_encoding():
    plugins = list(ROOT.glob("publish/skeleton/plugins/*.py"))
    assert plugins and [path for path in plugins if not path.read_bytes().isascii()] == []


def test_every_command_that_prints_csv_can_print_it_exactly():
    groups = [typer.main.get_command(app)]
    for group in groups:
        groups += getattr(group, "commands", {}).values()
        flags = {flag for parameter in group.params for flag in parameter.opts}
        assert ("--csv" in flags) == ("--exact" in flags), group.name
