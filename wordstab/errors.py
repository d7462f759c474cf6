"""The errors that wordstab raises. Each message is one line: what, where, and the remedy."""

import difflib
from collections.abc import Iterable


class WordstabError(Exception):
    """A failure that is not the input's fault, such as a locked database."""


class InputError(WordstabError):
    """Bad input or usage. Nothing was stored.

    Where one argument is at fault, `argument` is its name, and otherwise it is None.
    """

    def __init__(self, message: str, *, argument: str | None = None) -> None:
        """With an `argument`, the message goes on from its name, or in a command its flag."""
        super().__init__(message)
        self.argument = argument

    def __str__(self) -> str:
        message = super().__str__()
        return f"The argument `{self.argument}` {message}" if self.argument else message


class NotFoundError(InputError):
    """A name or word that the database does not have."""


class ConflictError(InputError):
    """A name that is taken by other content or other settings."""


class DatabaseLockedError(WordstabError):
    """Another process holds the database."""


class ChangedMeanwhileError(WordstabError):
    """Another command changed what this one was working from."""

    def __str__(self) -> str:
        return f"Another command changed {self.args[0]!r} meanwhile; repeat this one."


class DivergenceError(WordstabError):
    """Training blew up, so its vectors mean nothing."""


class UndecidedError(WordstabError):
    """The largest sample that a check was allowed still left its verdict in doubt."""


def did_you_mean(typed: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no choice is near."""
    near = difflib.get_close_matches(typed, list(choices), n=3)
    return f" Did you mean {', '.join(map(repr, near))}?" if near else ""
