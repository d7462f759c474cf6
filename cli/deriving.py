"""A Typer command from a function's signature and docstring."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import wordstab
from wordstab.cli.declarations import Declaration, declaration
from wordstab.cli.formats import Formats, Rows
from wordstab.cli.parameters import (
    SHARED_MEANINGS,
    can_be_typed,
    for_typer,
    is_flag,
    kinds_of,
    word_set,
)
from wordstab.errors import InputError
from wordstab.options.annotations import Range, checked
from wordstab.options.settings import flag
from wordstab.showing import terminal
from wordstab.showing.blocks import Block, Caveats
from wordstab.showing.messages import log
from wordstab.showing.reports import Report
from wordstab.showing.tables import as_row
from wordstab.values.word_lists import WORD_SET

DEFAULT_DB = Path("wordstab.duckdb")
_DB = Annotated[Path, typer.Option("--db", envvar="WORDSTAB_DB", help="The database file.")]


@dataclass(frozen=True)
class Command:
    """What a command has that its function does not declare."""

    example: str  # what follows the command's name
    _: KW_ONLY
    before: Sequence[str] = ()  # whole commands, which the example needs
    function: str = ""  # by default, the command's words with underscores
    options: str = ""  # the dataclass whose fields the function takes as further keywords
    # It gets the `Call`. Its other parameters are flags too, and replace those of their names.
    run: Callable[..., None] = lambda call: call.show(call.result())
    without: Sequence[str] = ()  # parameters that `run` fills or leaves out
    reads_vectors: Sequence[str] = ()  # flags of `ingest vectors` that `run` takes too
    says: Callable[[Any, dict[str, Any]], Iterable[Block]] | None = None  # if the result does not
    prints_data: bool = True  # with --csv and --json
    rows: Callable[[Any], Rows] | None = None  # for --csv, if they are not the main table
    columns: Sequence[str] | None = None  # for --csv, which then has a header without rows too


@dataclass(frozen=True)
class Call:
    command: Command
    function: str
    given: dict[str, Any]  # the function's arguments, without the flags that were left out
    formats: Formats
    db: Path

    def result(self, *arguments: Any, **changed: Any) -> Any:
        return getattr(wordstab, self.function)(*arguments, **self.given | changed)

    def show(self, result: Any, **asked: Any) -> None:
        command, asked = self.command, self.given | {"db": self.db} | asked
        blocks = command.says(result, asked) if command.says else result.blocks(**asked)
        if not self.formats.are_asked:
            self.say(blocks)
            return
        if isinstance(result, Report):
            rows = command.rows(result) if command.rows else next(iter(result.tables().values()))
            self.formats.print(rows, command.columns, whole=result)
        else:
            self.formats.print(list(map(as_row, result)), command.columns)
        # A caveat goes wherever the figure goes, and rows alone have no place for it.
        if self.formats.as_csv or not isinstance(result, Report):
            for sentence in (
                it for each in blocks if type(each) is Caveats for it in each.sentences
            ):
                log.info("%s", sentence)

    def say(self, blocks: Iterable[Block]) -> None:
        for line in terminal.lines(blocks, [] if self.db == DEFAULT_DB else ["--db", str(self.db)]):
            typer.echo(line)


def function_of(command: Command, words: Sequence[str]) -> str:
    return command.function or "_".join(words)


def derived(command: Command, words: Sequence[str]) -> Any:
    function = function_of(command, words)
    declared = declaration(function)
    parameters, meanings = _declared(command, declared)
    _, *further = inspect.signature(command.run).parameters.values()
    own = {each.name: each for each in further if each.kind != each.VAR_KEYWORD}
    formats = inspect.signature(Formats).parameters if command.prints_data else {}
    word_sets = [
        name
        for name, each in parameters.items()
        if name not in own and WORD_SET in kinds_of(each.annotation)
    ]
    ranged = [
        name
        for name, each in parameters.items()
        if any(isinstance(kind, Range) for kind in kinds_of(each.annotation))
    ]
    if word_sets:
        encoding = inspect.Parameter("encoding", inspect.Parameter.KEYWORD_ONLY, default=None)
        parameters["encoding"] = encoding.replace(annotation=str)
    placed = [name for name, each in parameters.items() if not is_flag(each)]
    spelled = {name: name.upper() if name in placed else flag(name) for name in parameters}

    def worded(text: str) -> str:
        return re.sub(r"`(\w+)`", lambda found: spelled.get(found[1], found[0]), text)

    def run(db: Path, **typed: Any) -> None:
        chosen = Formats(**{name: typed.pop(name) for name in formats})
        for_run = {name: typed.pop(name) for name in own}
        given = {name: value for name, value in typed.items() if value is not None}
        if word_sets:
            encoding = given.pop("encoding", None)
            if encoding and command.reads_vectors:
                given["encoding"] = encoding
            given |= {name: word_set(given[name], encoding) for name in word_sets if name in given}
        if declared.takes_db:
            given["db"] = db
        try:
            # A command of its own may use a number without giving it to the function.
            for name, value in given.items():
                if name in ranged:
                    checked(name, value, parameters[name].annotation)
            command.run(Call(command, function, given, chosen, db), **for_run)
        except InputError as error:
            if error.argument in spelled:
                error.args, error.argument = (f"{spelled[error.argument]} {error.args[0]}",), None
            raise

    offered = {
        name: own.get(name)
        or for_typer(each, worded(meanings[name]), is_last_argument=[name] == placed[-1:])
        for name, each in parameters.items()
    }
    db = inspect.Parameter("db", inspect.Parameter.KEYWORD_ONLY, default=DEFAULT_DB, annotation=_DB)
    offered |= {**own, "db": db, **formats}
    run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [each.replace(kind=each.KEYWORD_ONLY) for each in offered.values()]
    )
    lines = [*command.before, " ".join([*words, command.example]).strip()]
    example = "\b\nExample:" + "".join(f"\n  wordstab {line}" for line in lines)
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    single.command(words[-1], help="\n\n".join([*map(worded, declared.paragraphs), example]))(run)
    return typer.main.get_command(single)


def _declared(
    command: Command, declared: Declaration
) -> tuple[dict[str, inspect.Parameter], dict[str, str]]:
    """The parameters that the command offers, with its options in their place, and their help."""
    parameters: dict[str, inspect.Parameter] = {}
    meanings = SHARED_MEANINGS | declared.meanings
    for name, each in declared.parameters.items():
        if each.kind == each.VAR_KEYWORD:
            options = Declaration.of(getattr(wordstab, command.options))
            parameters |= options.parameters
            meanings |= options.meanings
        elif name not in command.without and can_be_typed(each):
            parameters[name] = each
    for name in command.reads_vectors:
        lender = declaration("ingest_vectors")
        parameters[name] = lender.parameters[name]
        meanings = lender.meanings | meanings
    return parameters, meanings
