"""What a release stored opens whole in this version."""

import json

import pytest

import wordstab
from wordstab.db import Database
from wordstab.db.sql_files import migrations

from release_fixture import RELEASES, SMALL, build, summary, unpacked

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def empty_tables(db):
    with Database(db).read() as session:
        names = [row["name"] for row in session.rows("catalog/tables")]
        return {name for name in names if not session.select(f"store.{name}")}


def test_this_format_has_a_fixture_that_fills_every_table(released):
    assert max(RELEASES).name == f"format-{max(migrations()):04}.tar.xz"
    assert not empty_tables(released)


def test_the_migrations_make_the_fixtures_tables(released, trained_original):
    """So a change to a released migration, in place of a new one, fails here."""
    columns = """
        select table_name, column_name, data_type, is_nullable
        from duckdb_columns() semi join duckdb_tables() using (table_oid)
        order by table_name, column_index
    """
    assert wordstab.query(columns, db=released) == wordstab.query(columns, db=trained_original)


@every_release
def test_every_relation_has_the_values_that_it_had(release, tmp_path):
    db = unpacked(release, tmp_path)
    # As for any user who upgrades: the views are made again.
    wordstab.query("update store.definitions set digest = 'old'", write=True, db=db)
    then = json.loads((tmp_path / "summary.json").read_text())
    for view, now in summary(db, then).items():
        assert now == pytest.approx(then[view], rel=1e-7, abs=1e-6), view


@every_release
def test_its_text_and_vectors_still_serve(release, tmp_path):
    db = unpacked(release, tmp_path)
    examples = wordstab.word("early", "t1w1", db=db).examples
    assert ["t1w1" in row["sentence"] for row in examples] == [True] * 3
    assert wordstab.check("late", "imported", min_overlap=0.5, db=db).passed
    [trained] = wordstab.train("first-years", db=db, **SMALL)
    assert trained.mean_stability > 0.3


@pytest.mark.slow
def test_the_next_fixture_can_be_made(db, tmp_path):
    build(tmp_path, db)
    assert not empty_tables(db)
