"""Statements that need names of tables or columns filled in, which parameters cannot do."""

from typing import Any

import jinja2

from wordstab.db.sql_files import SQL_FOLDER

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(SQL_FOLDER / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
_TEMPLATES.filters["identifier"] = lambda name: '"' + name.replace('"', '""') + '"'
_TEMPLATES.filters["literal"] = lambda text: "'" + str(text).replace("'", "''") + "'"
_TEMPLATES.tests["list"] = lambda value: isinstance(value, list)


def statement(template: str, /, **names: Any) -> str:
    """A file in sql/templates, filled in. A name that a user chose needs one of the filters."""
    return _TEMPLATES.get_template(f"{template}.sql").render(names)
