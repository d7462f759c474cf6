"""Where notes and warnings go, and lists in them that stay short however many cases there are."""

import logging
import shlex
from collections.abc import Sequence

log = logging.getLogger("wordstab")

SHOWN = 5


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def flag_with(flag: str, value: str) -> str:
    """A flag and its value, quoted so that they can be pasted."""
    return f"{flag} {shlex.quote(value)}"


def opposite(switch: str) -> str:
    """The name of the flag that turns it off, such as keep_urls for drop_urls."""
    verb, _, rest = switch.partition("_")
    if verb in ("drop", "join", "fold"):
        return f"keep_{rest}"
    return f"no_{rest}" if verb == "allow" else f"no_{switch}"


def shortened(text: str, most: int) -> str:
    """At most so many characters, ending with a whole word where there are spaces."""
    if len(text) <= most:
        return text
    space = text.rfind(" ", most // 2, most)
    return text[: space if space > 0 else most - 1] + "…"


def first_few(names: Sequence[str], shown: int = SHOWN, separator: str = ", ") -> str:
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return separator.join(names[:shown]) + more


def quoted_few(texts: Sequence[str], shown: int = SHOWN) -> str:
    """For a user's words and columns, which may be long or hold anything."""
    return first_few([repr(text[:40]) for text in texts], shown)


def named(words: Sequence[str]) -> str:
    """For words and names that the user will act on, of which more are worth showing."""
    return quoted_few(words, 10)


def counted_few(texts: Sequence[str]) -> str:
    return f"{len(texts):,} in all: {quoted_few(texts)}"
