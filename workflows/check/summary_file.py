"""Where the summary for a pull request goes."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from wordstab.system.disks import needing_room
from wordstab.system.outputs import OutputFile

# The lines that `summary.markdown` writes, and no others.
_SUMMARY = re.compile(rb"### wordstab check: .*\n\r?\n`.*\n(\r?\n|- .*\n|\| .*\n)+")
_LONGEST_SUMMARY = 10_000_000


def summary_writer(path: Path, replace: bool, inputs: list[Path]) -> Callable[[bytes], None]:
    """A stream, or the summary of a step of GitHub Actions, is added to and not replaced."""
    if path.parent in (Path("/dev"), Path("/dev/fd")) or path.is_fifo():
        return partial(_append, path)
    shared = os.environ.get("GITHUB_STEP_SUMMARY")
    is_shared = bool(shared and Path(shared).resolve() == path.resolve())
    file = OutputFile(path, replace=replace or is_shared, inputs=inputs, is_ours=_is_summary)
    return partial(_append, path) if is_shared else file.write


def _is_summary(path: Path) -> bool:
    return path.stat().st_size < _LONGEST_SUMMARY and bool(_SUMMARY.fullmatch(path.read_bytes()))


def _append(path: Path, content: bytes) -> None:
    size = path.stat().st_size if path.is_file() else 0
    with needing_room(path):
        try:
            with path.open("ab") as file:
                file.write(b"\n" + content if size else content)
        except OSError:
            if path.is_file():
                os.truncate(path, size)
            raise
