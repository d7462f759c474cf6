"""Stored results and their inputs, so that no result outlives a change to what it came from.

An input is a kind and a name: ("ensemble", name), ("corpus", name), ("study", name), or any
other that its owner passes to `invalidate` when it changes. A table with an `analysis_id` or
`model_id` column loses its rows along with the analysis.
"""

import json
import logging
from collections.abc import Iterable, Mapping
from typing import Any

from wordstab.arguments import plain
from wordstab.db.session import Session
from wordstab.messages import named

log = logging.getLogger(__name__)

# Notes and parts of other analyses, which no user asked for by name.
_INTERNAL_KINDS = ("input", "control", "evaluation", "encoding")


def record(
    session: Session,
    kind: str,
    subject: str,
    settings: Mapping[str, Any],
    inputs: Iterable[tuple[str, str]],
) -> int:
    """Start a result in place of any earlier one of this kind and subject, and return its id."""
    session.delete("store.analyses", kind=kind, subject=subject)
    return add(session, kind, subject, settings, inputs)


def add(
    session: Session,
    kind: str,
    subject: str,
    settings: Mapping[str, Any],
    inputs: Iterable[tuple[str, str]],
) -> int:
    """Start a result beside any earlier ones."""
    row = session.insert("store.analyses", kind=kind, subject=subject, settings=dict(settings))
    for input_kind, name in inputs:
        session.insert(
            "store.analysis_inputs", analysis_id=row["analysis_id"], kind=input_kind, name=name
        )
    return int(row["analysis_id"])


def is_current(session: Session, kind: str, subject: str, settings: Mapping[str, Any]) -> bool:
    asked = json.loads(json.dumps(dict(settings), default=plain))
    stored = session.select("store.analyses", kind=kind, subject=subject)
    return any(row["settings"] == asked for row in stored)


def invalidate(session: Session, kind: str, name: str) -> None:
    """Delete every result that was computed from this input, and say which."""
    readers = session.select("store.analysis_inputs", kind=kind, name=name)
    if not readers:
        return
    ids = [row["analysis_id"] for row in readers]
    stale = session.select("store.analyses", "kind", "subject", analysis_id=ids)
    names = [f"{r['kind']} {r['subject']}" for r in stale if r["kind"] not in _INTERNAL_KINDS]
    if names:
        log.info("Removed as out of date: the analyses %s.", named(list(dict.fromkeys(names))))
    session.delete("store.analyses", analysis_id=ids)
