"""A flag that is given twice either counts twice or is refused, in every command."""

from copy import copy
from typing import Any

from wordstab.errors import InputError
from wordstab.showing.messages import quoted_few


def refuse_dropped_repeats(ctx: Any, command: Any, arguments: list[str]) -> None:
    """The parser keeps only the last value of a flag, so a copy of it first collects them all."""
    while arguments and arguments[0] in getattr(command, "commands", ()):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    single = [each for each in command.params if _takes_one_value(each)]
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


def _takes_one_value(parameter: Any) -> bool:
    return parameter.param_type_name == "option" and not (parameter.multiple or parameter.count)


def _collecting(option: Any) -> Any:
    option = copy(option)
    option.multiple = True
    return option
