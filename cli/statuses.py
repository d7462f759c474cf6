"""How a command ends: its exit status, and one line for a failure."""

import os
import sys

from wordstab.errors import InputError, WordstabError

CHECK_FAILED, BAD_INPUT, FAILED, INTERRUPTED = 1, 2, 3, 130


def drop_output() -> None:
    """After a broken pipe, so that Python does not fail again as it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def explained(error: Exception) -> tuple[str, int]:
    if isinstance(error, WordstabError):
        return str(error), BAD_INPUT if isinstance(error, InputError) else FAILED
    if isinstance(error, MemoryError):
        return "Ran out of memory. Finished work is kept; free some, or give fewer --jobs.", FAILED
    if isinstance(error, OSError):
        wrong_path = FileNotFoundError | IsADirectoryError | NotADirectoryError | PermissionError
        message = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
        return message, BAD_INPUT if isinstance(error, wrong_path) else FAILED
    return f"{type(error).__name__}: {error} (WORDSTAB_DEBUG=1 shows where.)", FAILED
