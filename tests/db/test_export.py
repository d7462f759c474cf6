import hashlib
import json

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from frictionless import Checklist, Package

import wordstab

WORDS = ["null", "nan", "NA", "true", "007", "1e3", '"', "<script>", "=1+1", "a/b", "שלום"]
NAMES = ["007", "../x", "A", "a"]


@pytest.fixture
def awkward(trained, write_vectors):
    random = np.random.default_rng(0)
    files = [write_vectors(f"{run}.vec", WORDS, random.normal(size=(11, 4))) for run in range(2)]
    for name in NAMES:
        wordstab.ingest_vectors(name, files, k=3, study="mine", db=trained)
    return trained


def comparable(rows):
    """Sorted, and rounded because a parallel sum has no fixed last digit."""
    return sorted(
        repr([round(value, 9) if isinstance(value, float) else value for value in row.values()])
        for row in rows
    )


@pytest.mark.slow
def test_files_hold_the_databases_rows_as_the_manifest_says(awkward, rows, tmp_path):
    out = tmp_path / "out"
    wordstab.export_parquet(out, documents=True, examples=True, db=awkward)
    manifest = json.loads((out / "datapackage.json").read_text())
    # Frictionless reads through pandas, which turns a NULL among integers into a float.
    assert (
        Package(out / "datapackage.json")
        .validate(limit_rows=20, checklist=Checklist(skip_errors=["type-error"]))
        .valid
    )
    for resource in manifest["resources"]:
        path = out / resource["path"]
        table = pq.read_table(path)
        assert resource["hash"] == f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
        assert resource["rows"] == len(table)
        assert [field["name"] for field in resource["schema"]["fields"]] == table.column_names
        assert "any" not in [field["type"] for field in resource["schema"]["fields"]]
        assert all(field.metadata[b"description"] for field in table.schema)

    for relation in {resource["relation"] for resource in manifest["resources"]}:
        path = out / relation if (out / relation).is_dir() else out / f"{relation}.parquet"
        exported = pq.read_table(path)
        stored = wordstab.query(f"from {relation}", db=awkward).cast(exported.schema)
        assert comparable(exported.to_pylist()) == comparable(stored.to_pylist()), relation

    neighbors = pd.read_parquet(out / "neighbors")
    assert set(neighbors.ensemble) == {*NAMES, "topics"}
    assert set(neighbors.word[neighbors.ensemble == "007"]) == set(WORDS)
    assert len({path.name.lower() for path in (out / "neighbors").iterdir()}) == 5
    assert str(tmp_path) not in json.dumps(manifest)


def test_empty_relations_are_left_out_by_default(trained, run, tmp_path):
    def files(folder):
        return {path.relative_to(folder).as_posix() for path in folder.rglob("*.parquet")}

    whole, out = tmp_path / "whole", tmp_path / "out"
    assert run("export", whole, "--no-skip-empty").exit_code == 0
    assert run("export", out).exit_code == 0
    filled = {name for name in files(whole) if pq.read_metadata(whole / name).num_rows}
    manifest = json.loads((out / "datapackage.json").read_text())
    assert files(out) == filled == {resource["path"] for resource in manifest["resources"]}
    skipped = manifest["wordstab"]["skipped_relations"]
    assert {f"{name}.parquet" for name in skipped} == files(whole) - filled != set()


def test_only_an_export_is_replaced(trained, run, tmp_path):
    out = tmp_path / "out"
    assert run("export", out, "--relation", "runs").exit_code == 0
    assert run("export", out, "--relation", "corpora").exit_code == 0
    assert {path.name for path in out.iterdir()} == {"corpora.parquet", "datapackage.json"}
    (out / "notes.txt").write_text("mine")
    result = run("export", out)
    assert (result.exit_code, "did not write" in result.stderr) == (2, True)
    assert (out / "notes.txt").read_text() == "mine"
    assert "'stabilities'" in run("export", tmp_path / "new", "--relation", "stability").stderr
    assert not list(tmp_path.glob(".*"))


def test_what_the_user_added_to_an_export_is_kept(trained_original, run, tmp_path):
    out = tmp_path / "out"
    command = ("export", out, "--relation", "runs", "--db", trained_original)
    run(*command)
    manifest = json.loads((out / "datapackage.json").read_text())
    manifest["resources"][0]["title"] = "Our runs"
    manifest["resources"].append({"name": "codebook", "path": "./docs/codebook.md"})
    manifest |= {"name": "speeches", "licenses": [{"name": "CC0-1.0", "path": "LICENSE"}]}
    (out / "datapackage.json").write_text(json.dumps(manifest))
    (out / "docs").mkdir()
    for name in ("docs/codebook.md", "LICENSE"):
        (out / name).write_text(f"My {name}")
    for _ in range(2):
        assert run(*command).exit_code == 0
        assert json.loads((out / "datapackage.json").read_text()) == manifest
        for name in ("docs/codebook.md", "LICENSE"):
            assert (out / name).read_text() == f"My {name}"
    (out / "datapackage.json").write_text(json.dumps(manifest) + ",")
    assert "datapackage.json is not JSON" in run(*command).stderr
