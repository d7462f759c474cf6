"""Queries and changes on one open connection."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import duckdb

from wordstab.db.sql_files import sql_text

if TYPE_CHECKING:
    import pyarrow as pa

Row = dict[str, Any]
# A relation, or a connection that has just executed a statement.
Result = Any


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """For the few statements, such as COMMENT ON, that take no parameter."""
    return "'" + text.replace("'", "''") + "'"


def fetch_rows(result: Result) -> list[Row]:
    """The result as dictionaries, with JSON columns parsed."""
    names = [column[0] for column in result.description]
    as_json = [column[0] for column in result.description if str(column[1]) == "JSON"]
    rows = [dict(zip(names, values, strict=True)) for values in result.fetchall()]
    for row in rows:
        row.update({name: json.loads(row[name]) for name in as_json if row[name] is not None})
    return rows


class Session:
    """A `query` is a file in sql/queries, named without its suffix.

    Its keyword arguments fill `$parameters`, except that an Arrow table or reader is readable
    under its argument's name. In `where` arguments, a list matches any of its members.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self.emptied_tables: set[str] = set()

    def run(self, query: str, /, **arguments: Any) -> None:
        with self._executed(query, arguments):
            pass

    def rows(self, query: str, /, **arguments: Any) -> list[Row]:
        with self._executed(query, arguments) as result:
            return fetch_rows(result)

    def value(self, query: str, /, **arguments: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, **arguments)
        return next(iter(rows[0].values())) if rows else None

    def table(self, query: str, /, **arguments: Any) -> "pa.Table":
        with self._executed(query, arguments) as result:
            return result.to_arrow_table()

    def batches(self, query: str, size: int, /, **arguments: Any) -> "Iterator[pa.RecordBatch]":
        """Stream a large result. The session can do nothing else meanwhile."""
        with self._executed(query, arguments) as result:
            yield from result.to_arrow_reader(size)

    def select(self, relation: str, /, order_by: str = "", **where: Any) -> list[Row]:
        return fetch_rows(self._selected(relation, order_by, where))

    def select_table(self, relation: str, /, order_by: str = "", **where: Any) -> "pa.Table":
        return self._selected(relation, order_by, where).to_arrow_table()

    def find(self, relation: str, /, **where: Any) -> Row | None:
        return next(iter(self.select(relation, **where)), None)

    def insert(self, table: str, /, **values: Any) -> Row:
        """Add one row, and return it with its id. A dictionary is stored as JSON."""
        columns = ", ".join(map(identifier, values))
        marks = ", ".join("?" * len(values))
        statement = f"insert into {table} ({columns}) values ({marks}) returning *"
        return fetch_rows(self.connection.execute(statement, _stored(values)))[0]

    def append(self, table: str, rows: Any, /, **constants: Any) -> None:
        """Add an Arrow table or reader by column name, with `constants` in every row."""
        extra = "".join(f", ? as {identifier(name)}" for name in constants)
        with self._registered({"new_rows": rows}):
            statement = f"insert into {table} by name select *{extra} from new_rows"
            self.connection.execute(statement, _stored(constants))

    def update(self, table: str, values: Mapping[str, Any], /, **where: Any) -> None:
        assignments = ", ".join(f"{identifier(name)} = ?" for name in values)
        condition, parameters = _condition(where)
        statement = f"update {table} set {assignments} where {condition}"
        self.connection.execute(statement, [*_stored(values), *parameters])

    def delete(self, table: str, /, **where: Any) -> None:
        """Delete rows, and all that refers to them."""
        references = [each for each in self._references if f"store.{each['parent']}" == table]
        if references:
            ids = [row[references[0]["key"]] for row in self.select(table, **where)]
            if not ids:
                return
            self.emptied_tables.add(table)
            for each in references:
                self.delete(f"store.{each['child']}", **{each["column_name"]: ids})
        condition, parameters = _condition(where)
        self.connection.execute(f"delete from {table} where {condition}", parameters)

    @cached_property
    def _references(self) -> list[Row]:
        return self.rows("catalog/references")

    def _selected(self, relation: str, order_by: str, where: Mapping[str, Any]) -> Result:
        condition, parameters = _condition(where)
        order = f" order by {order_by}" if order_by else ""
        return self.connection.sql(f"from {relation} where {condition}{order}", params=parameters)

    @contextmanager
    def _executed(self, query: str, arguments: Mapping[str, Any]) -> Iterator[Result]:
        tables = {name: it for name, it in arguments.items() if hasattr(it, "__arrow_c_stream__")}
        with self._registered(tables):
            for statement in self.connection.extract_statements(sql_text(f"queries/{query}")):
                values = {name: arguments[name] for name in statement.named_parameters}
                result = self.connection.sql(statement.query, params=values)
            yield result

    @contextmanager
    def _registered(self, tables: Mapping[str, Any]) -> Iterator[None]:
        for name, table in tables.items():
            self.connection.register(name, table)
        yield
        # Not after an error: the aborted transaction would refuse, and hide that error.
        for name in tables:
            self.connection.unregister(name)


def _stored(values: Mapping[str, Any]) -> list[Any]:
    return [
        json.dumps(value, sort_keys=True, ensure_ascii=False) if isinstance(value, dict) else value
        for value in values.values()
    ]


def _condition(where: Mapping[str, Any]) -> tuple[str, Sequence[Any]]:
    tests = [
        f"{identifier(name)} in (select unnest(?))"
        if isinstance(value, list)
        else f"{identifier(name)} = ?"
        for name, value in where.items()
    ]
    return " and ".join(tests) or "true", list(where.values())
