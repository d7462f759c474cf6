"""Connecting to a DuckDB file beside whoever else has it open.

Nothing else may open the file: a process loses its lock as soon as it closes any handle on it.
"""

import re
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import duckdb

from wordstab.errors import DatabaseLockedError

Connection = duckdb.DuckDBPyConnection

LOCK_PATIENCE_SECONDS = 10.0
_A_MOMENT_SECONDS = 0.5

# This process's threads take turns at a file, as processes do by its lock.
TURNS: dict[Path, threading.RLock] = defaultdict(threading.RLock)

_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
    # So that DuckDB 1.x clients can open the file too.
    "storage_compatibility_version": "v1.4.0",
}


def connect(path: Path, read_only: bool, is_patient: bool = True) -> tuple[Connection, bool]:
    """A connection, and whether it shares its database with one that the user holds."""
    deadline = time.monotonic() + (LOCK_PATIENCE_SECONDS if is_patient else _A_MOMENT_SECONDS)
    while True:
        try:
            return duckdb.connect(str(path), read_only=read_only, config=_CONFIG), False
        except duckdb.ConnectionException:
            return _join(path, read_only), True
        except duckdb.IOException as error:
            holder = re.search(r"(?:held|open) in\s+(.+?\(PID \d+\))", str(error))
            if not holder and "Could not set lock" not in str(error):
                raise
            if time.monotonic() > deadline:
                raise DatabaseLockedError(
                    f"{path} is held by {holder[1] if holder else 'another process'}; "
                    "close it there, then try again."
                ) from error
            time.sleep(0.05)


def _join(path: Path, read_only: bool) -> Connection:
    """DuckDB lets a second connection in only with just the options of the first."""
    for as_read_only in (False, True):
        try:
            connection = duckdb.connect(str(path), read_only=as_read_only)
        except duckdb.ConnectionException:
            continue
        if read_only or not as_read_only:
            return connection
        connection.close()
        raise held_read_only(path)
    raise DatabaseLockedError(
        f"{path} is open in this process with options of its own; give that connection as `db`."
    )


def held_read_only(path: Path) -> DatabaseLockedError:
    return DatabaseLockedError(
        f"{path} is open read-only in this process, so nothing can be stored; close that "
        "connection, or open it without read_only."
    )
