"""Statements that need names of tables or columns filled in, which parameters cannot do."""

from contextlib import suppress
from typing import Any

import jinja2

from wordstab.db.sql_files import COMPILED_FOLDER, SQL_FOLDER


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Templates kept beside Python's bytecode, where that folder can be written."""

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            COMPILED_FOLDER.mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


_TEMPLATES = jinja2.Environment(
    bytecode_cache=_Compiled(str(COMPILED_FOLDER)),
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
