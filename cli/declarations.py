"""What a function of the API declares, read from its source.

Importing its module would load DuckDB, NumPy and often SciPy or numba, and so make help and each
completion wait for a second or more.
"""

import ast
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_SLOW_TO_IMPORT = re.compile(r"wordstab\.(compute|db|ingest|publish|workflows)\b")
_FOR_PYTHON = re.compile(r"(?:^| )(?:In Python|Returns)\b.*")  # to the end of its paragraph


@dataclass(frozen=True)
class Declaration:
    """Without what the docstring says to Python's users alone, and without `db`."""

    paragraphs: list[str]
    parameters: dict[str, inspect.Parameter]
    meanings: dict[str, str]
    takes_db: bool

    @classmethod
    def of(cls, thing: Callable[..., Any], takes_db: bool = False) -> "Declaration":
        text = (inspect.getdoc(thing) or "").partition("\n\nExample:\n")[0]
        about, _, arguments = text.partition("\n\nArgs:\n")
        explained = re.findall(r"(?m)^    (\w+): (.*(?:\n {8}.*)*)", arguments)
        return cls(
            paragraphs=list(filter(None, map(_for_commands, about.split("\n\n")))),
            parameters=dict(inspect.signature(thing).parameters),
            meanings={name: _for_commands(meaning) for name, meaning in explained},
            takes_db=takes_db,
        )


def _for_commands(text: str) -> str:
    return _FOR_PYTHON.sub("", " ".join(text.split()))


def summary(function: str) -> str:
    _, definition = _definition("wordstab", function)
    assert isinstance(definition, ast.FunctionDef)
    return (ast.get_docstring(definition) or "").partition("\n")[0]


@cache
def declaration(function: str) -> Declaration:
    module, stub = _definition("wordstab", function)
    assert isinstance(stub, ast.FunctionDef)
    keywords = [each.arg for each in stub.args.kwonlyargs]
    stub.body, stub.decorator_list, stub.returns = stub.body[:1], [], None
    if "db" in keywords:  # its type names DuckDB's connection
        del stub.args.kwonlyargs[keywords.index("db")], stub.args.kw_defaults[keywords.index("db")]
    return Declaration.of(_names_of(module).defined_by(stub, function), "db" in keywords)


class _Names(dict[str, Any]):
    """A module's types and constants, each made by running its own statement alone."""

    def __init__(self, module: str) -> None:
        self.module = module

    def __missing__(self, name: str) -> Any:
        module, statement = _definition(self.module, name)
        return _names_of(module).defined_by(statement, name)

    def defined_by(self, statement: ast.stmt, name: str) -> Any:
        exec(compile(ast.Module([statement], []), self.module, "exec"), {}, self)
        return self[name]


@cache
def _names_of(module: str) -> _Names:
    return _Names(module)


def _definition(module: str, name: str) -> tuple[str, ast.stmt]:
    """The statement that gives the name its value, and the module that has it."""
    for statement in _statements(module):
        match statement:
            case ast.FunctionDef() if statement.name == name:
                return module, statement
            case ast.Assign([target]) | ast.AnnAssign(target):
                if any(getattr(part, "id", None) == name for part in ast.walk(target)):
                    return module, statement
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                if name not in [alias.asname or alias.name for alias in aliases]:
                    continue
                origin = getattr(statement, "module", "")
                origin = f"wordstab.{origin}" if module == "wordstab" else origin
                if _SLOW_TO_IMPORT.match(origin):
                    return _definition(origin, name)
                return module, statement
    raise KeyError(name)  # so Python looks among its built-in names


@cache
def _statements(module: str) -> list[ast.stmt]:
    parts = module.split(".")
    layer = find_spec(".".join(parts[:2]))
    assert layer and layer.origin
    path = Path(layer.origin).parent.joinpath(*parts[2:])
    files = [path / "__init__.pyi", path / "__init__.py", path.with_suffix(".py")]
    return ast.parse(next(filter(Path.exists, files)).read_bytes()).body
