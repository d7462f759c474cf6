"""The groups of commands, which derive a command when it is asked for."""

import logging
import os
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any

import typer
from typer.core import TyperGroup

from wordstab.cli.commands import HEADINGS, Group
from wordstab.cli.declarations import summary
from wordstab.cli.deriving import Command, derived, function_of
from wordstab.cli.statuses import INTERRUPTED, drop_output, explained
from wordstab.errors import InputError
from wordstab.showing.blocks import printable
from wordstab.showing.messages import log, quoted_few

Headings = Mapping[str, Mapping[str, Command | Group]]


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        tqdm.write(prefix + _one_line(record.getMessage()), file=sys.stderr)


def _one_line(message: str) -> str:
    return printable(" ".join(message.split("\n")))


class _Derived(Mapping[str, Any]):
    def __init__(self, headings: Headings, words: Sequence[str]) -> None:
        self.entries = {name: it for entries in headings.values() for name, it in entries.items()}
        self.words = words

    def __getitem__(self, name: str) -> Any:
        entry = self.entries[name]
        if isinstance(entry, Command):
            return derived(entry, [*self.words, name])
        settings = {"help": entry.help, "no_args_is_help": True, "rich_markup_mode": None}
        return _Commands({"Commands": entry.commands}, [name], name=name, **settings)

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)


class _Commands(TyperGroup):
    def __init__(self, headings: Headings, words: Sequence[str], **settings: Any) -> None:
        super().__init__(**settings)
        self.headings, self.words = headings, words
        self.commands = _Derived(headings, words)  # type: ignore[assignment]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, entries in self.headings.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(12), self._summary(name, it)) for name, it in entries.items()]
                )

    def _summary(self, name: str, entry: Command | Group) -> str:
        if isinstance(entry, Group):
            return entry.help
        return summary(function_of(entry, [*self.words, name]))


class Program(_Commands):
    def __init__(self, **settings: Any) -> None:
        super().__init__(HEADINGS, [], **settings)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if not ctx.resilient_parsing:  # as it is while the shell completes a line
            _refuse_dropped_repeats(ctx, self, args)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        notes = _Notes()
        log.setLevel(logging.INFO)
        log.addHandler(notes)
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            typer.echo("Interrupted. Finished work is kept; repeat the command to go on.", err=True)
            raise typer.Exit(INTERRUPTED) from None
        except BrokenPipeError:
            # The reader, such as `head`, has all that it wants.
            drop_output()
            raise typer.Exit from None
        except Exception as error:
            if type(error).__module__.startswith("typer"):
                raise
            if os.environ.get("WORDSTAB_DEBUG") == "1":
                traceback.print_exc()
            message, status = explained(error)
            typer.echo(f"Error: {_one_line(message)}", err=True)
            raise typer.Exit(status) from None
        finally:
            log.removeHandler(notes)


def _refuse_dropped_repeats(ctx: Any, command: Any, arguments: list[str]) -> None:
    """A flag that is given twice either counts twice or is refused, in every command.

    The parser keeps only the last value of a flag, so a copy of it first collects them all.
    """
    while arguments and arguments[0] in getattr(command, "commands", ()):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    options = [each for each in command.params if each.param_type_name == "option"]
    single = [each for each in options if not (each.multiple or each.count)]
    collector = copy(command)
    collector.params = [_collecting(each) if each in single else each for each in command.params]
    lenient = type(ctx)(collector, parent=ctx, resilient_parsing=True)
    given, _, _ = collector.make_parser(lenient).parse_args(list(arguments))
    for option in single:
        values = list(dict.fromkeys(given.get(option.name, ())))
        if len(values) > 1 and option.is_flag:
            raise InputError(f"Give one of {option.opts[0]} and {option.secondary_opts[0]}.")
        if len(values) > 1:
            raise InputError(
                f"{option.opts[0]} takes one value, and was given {len(values)} "
                f"({quoted_few(list(map(str, values)))}); keep one."
            )


def _collecting(option: Any) -> Any:
    option = copy(option)
    option.multiple = True
    return option
