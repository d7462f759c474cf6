"""What the results of the Python API have in common."""

from dataclasses import asdict, dataclass, fields
from typing import Any


@dataclass(frozen=True, repr=False)
class Report:
    """A result that prints briefly, however many rows it holds."""

    def __init_subclass__(cls) -> None:
        # dataclass writes a __repr__ for each class that has none of its own.
        cls.__repr__ = Report.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        lines = (f"    {each.name}={_brief(getattr(self, each.name))},\n" for each in fields(self))
        return f"{type(self).__name__}(\n{''.join(lines)})"

    def to_dict(self) -> dict[str, Any]:
        """All of it as dictionaries and lists, as `--json` prints it."""
        return asdict(self)


def _brief(value: Any) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"<{len(value):,} rows of {', '.join(value[0])}>"
    return repr(value).replace("\n", "\n    ")
