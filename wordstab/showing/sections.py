"""How a kind of result appears in a report. Each analysis declares its section beside itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wordstab.db.session import Row, Session
from wordstab.options.depths import headline_k
from wordstab.showing.blocks import Describe

FALSE_DISCOVERIES = "q-values control the false discovery rate ({benjamini1995})"


@dataclass(frozen=True)
class Stored:
    """One result, as far as it may leave the database."""

    session: Session
    subject: Row
    top: int  # words in a ranked list

    def rows(self, source: str, *order: str, **where: object) -> list[Row]:
        """Those of a query, or those of a view that agree with the subject, at one k."""
        if "/" in source:
            return self.session.rows(source, **self.subject)
        columns = self.session.column_types(source)
        own = {name: value for name, value in self.subject.items() if name in columns}
        rows = self.session.select(source, *order, **own | where)
        ks = {row["k"] for row in rows if row.get("k")}
        return [row for row in rows if not row.get("k") or row["k"] == headline_k(ks)]


@dataclass(frozen=True, kw_only=True)
class Section:
    title: str  # with the subject's columns in braces
    method: str = ""  # for any analysis of the kind, citing as `Bibliography.cite` does
    # From the settings of all the report's analyses of the kind, what else their method needs.
    further_methods: Callable[[list[Row]], list[str]] = lambda settings: []
    # From the settings, the values by which views, queries and charts know the result.
    subject: Callable[[Row], Row]
    # The result's fields are its subject, its row of this view, and all that `read` gives.
    summary: str | None = None
    read: Callable[[Stored], Row]
    describe: Describe  # which a report asks for `top` words, and for all tables `in_full`
    # A chart of more than the subject, such as of a word, is drawn for the first of its `rows`.
    charts: Sequence[str] = ()
    # Those arguments of its function that are not simply its settings.
    arguments: Callable[[Row], Row] = lambda settings: {}


def own(*names: str, **renamed: str) -> Callable[[Row], Row]:
    """A subject that is some of the settings, under their names or under others."""
    wanted = {name: name for name in names} | renamed
    return lambda settings: {column: settings[setting] for column, setting in wanted.items()}
