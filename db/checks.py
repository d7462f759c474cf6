"""Stored checks. Unlike an analysis, one is never computed again and never goes out of date."""

from datetime import UTC, datetime

from wordstab.db.session import Row, Session


def add_check(session: Session, series: str, release: str, result: Row) -> None:
    now = datetime.now(UTC).replace(tzinfo=None)
    session.insert("store.checks", series=series, release=release, checked_at=now, result=result)
