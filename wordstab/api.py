"""What every function of the Python API gains on its way into `wordstab`."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from wordstab.errors import InputError, did_you_mean
from wordstab.options.annotations import checked
from wordstab.showing.tables import as_table, show_arrow_tables


def public(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function with its arguments held to their annotations, and its rows as a `Table`."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        bound = _checked_call(function.__name__, signature, args, kwargs)
        try:
            result = function(*bound.args, **bound.kwargs)
        except InputError as error:
            _name_the_arguments(error, signature.parameters)
            raise
        if hasattr(result, "__arrow_c_stream__"):
            show_arrow_tables(type(result))
        return as_table(result, signature.return_annotation)

    call.__module__ = "wordstab"  # where pickle will find it
    return call


def _checked_call(
    function: str, signature: inspect.Signature, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> inspect.BoundArguments:
    known, see = signature.parameters, f" See `help(wordstab.{function})`."
    if not _takes_any(known):
        for name in kwargs.keys() - known.keys():
            raise InputError(f"There is no argument {name!r}.{did_you_mean(name, known) or see}")
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        raise InputError(f"{function}(): {error}.{see}") from None
    for name, value in bound.arguments.items():
        parameter = known[name]
        if parameter.kind == parameter.VAR_POSITIONAL:
            bound.arguments[name] = [checked(name, each, parameter.annotation) for each in value]
        elif parameter.kind != parameter.VAR_KEYWORD:  # `from_keywords` checks those
            bound.arguments[name] = checked(name, value, parameter.annotation)
    return bound


def _takes_any(parameters: Mapping[str, inspect.Parameter]) -> bool:
    return any(each.kind == each.VAR_KEYWORD for each in parameters.values())


def _name_the_arguments(error: InputError, parameters: Mapping[str, inspect.Parameter]) -> None:
    """Messages name the flags of commands. A traceback shows this note, and a command does not."""
    flags = re.findall(r"(?<![\w'-])--([a-z][a-z-]*)", str(error))
    names = {flag: flag.replace("-", "_") for flag in flags}
    pairs = [
        f"--{flag} is the argument `{name}`"
        for flag, name in names.items()
        if name in parameters or _takes_any(parameters)
    ]
    if pairs and not hasattr(error, "__notes__"):
        error.add_note(f"In Python, {', and '.join(pairs)}.")
