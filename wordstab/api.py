"""What every function of the Python API gains on its way into `wordstab`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from wordstab.errors import InputError, did_you_mean
from wordstab.options.annotations import checked
from wordstab.showing.tables import as_table, show_arrow_tables

# A traceback shows this, and a command does not.
_ABOUT_FLAGS = "Where a message names a flag, Python has that argument, with _ for each dash."


def public(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function with its arguments held to their annotations, and its rows as a `Table`."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        bound = _checked_call(function.__name__, signature, args, kwargs)
        try:
            result = function(*bound.args, **bound.kwargs)
        except InputError as error:
            if error.argument is None and not hasattr(error, "__notes__"):
                error.add_note(_ABOUT_FLAGS)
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
    if not any(each.kind == each.VAR_KEYWORD for each in known.values()):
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
