"""What the results of the Python API have in common."""

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar

from wordstab.errors import InputError
from wordstab.showing.tables import LONG_TEXT, Table, as_row, as_table, block, cell_html, rows_html

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Report:
    """A result that prints briefly, however many rows it holds."""

    # The field that `--csv` prints. A result without it has its first table there.
    main_table: ClassVar[str] = "rows"

    def __init_subclass__(cls) -> None:
        # dataclass writes a __repr__ for each class that has none of its own.
        cls.__repr__ = Report.__repr__  # type: ignore[method-assign]

    def __post_init__(self) -> None:
        for each in fields(self):
            object.__setattr__(self, each.name, as_table(getattr(self, each.name), each.type))

    def __repr__(self) -> str:
        lines = (f"    {each.name}={_brief(getattr(self, each.name))},\n" for each in fields(self))
        return f"{type(self).__name__}(\n{''.join(lines)})"

    def to_dict(self) -> dict[str, Any]:
        """All of it as dictionaries and lists, as `--json` prints it."""
        return asdict(self, dict_factory=_with_plain_lists)

    def to_pandas(self, table: str | None = None) -> "pd.DataFrame":
        """The main table, or the named one. A result that has no table is itself one row."""
        tables = self._tables()
        if table is None:
            return next(iter(tables.values()), Table([self])).to_pandas()
        if table not in list(tables):
            choices = f"give one of {', '.join(map(repr, tables))}" if tables else "leave it out"
            raise InputError(f"The argument `table` is {table!r}; {choices}.")
        return tables[table].to_pandas()

    def _tables(self) -> dict[str, Table]:
        """The main one first."""
        found = {name: each for name, each in as_row(self).items() if isinstance(each, Table)}
        return {name: found[name] for name in sorted(found, key=self.main_table.__ne__)}

    def _repr_html_(self) -> str:
        tables, values = self._tables(), as_row(self)
        folded = {name: rows_html(rows, values) for name, rows in tables.items() if rows}
        facts = [f"<code>{type(self).__name__}</code>"]
        lines: list[str] = []
        for name, value in values.items():
            if isinstance(value, Report):
                folded[name] = value._repr_html_()
            elif name not in tables and (text := cell_html(value, is_whole=True)):
                (lines if len(text) > LONG_TEXT else facts).append(f"<b>{name}</b>&nbsp;{text}")
        parts = [f"<p>{'<br>'.join([' · '.join(facts), *lines])}</p>"]
        for name, html in folded.items():
            is_open = name in (next(iter(tables), None), "caveats")
            parts.append(f"<details{' open' * is_open}><summary>{name}</summary>{html}</details>")
        return block("".join(parts))


def _with_plain_lists(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, Table) else value for name, value in pairs}


def _brief(value: Any) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"<{len(value):,} rows of {', '.join(value[0])}>"
    return repr(value).replace("\n", "\n    ")
