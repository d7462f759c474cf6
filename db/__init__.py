"""The only code that opens DuckDB."""

from wordstab.db.database import Database, DatabasePath
from wordstab.db.session import Row, Session

__all__ = ["Database", "DatabasePath", "Row", "Session"]
