import json
from random import Random

import pytest

import wordstab

from made_up_languages import write_wals


def write_bible(path, books=("GEN", "MAT"), seed=0):
    """40 verses a book, of made-up words."""
    random = Random(seed)
    lines = [
        f"{book} 1:{verse}\t{' '.join(f'w{random.randrange(30)}' for _ in range(8))}\n"
        for book in books
        for verse in range(1, 41)
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_text("verse\ttext\n" + "".join(lines))
    return path


def test_languages_come_from_the_index_the_text_or_the_name(tmp_path, run, db):
    folder = tmp_path / "bibles"
    for name in ("fra-listed.v1.tsv", "ger-luther.tsv", "unknown.tsv"):
        write_bible(folder / name)
    (folder / "kjv.tsv").write_text("GEN 1:1\tIn the beginning God created the heaven.\n")
    (folder / "index.csv").write_text("File;ISO639_3\nfra-listed.v1.tsv;no\n")
    (folder / "README.md").write_text("Not a Bible.")
    (folder / "broken.xml").write_text("<osis>")
    refused = run("ingest", "bibles", folder)
    assert refused.exit_code == 2 and "broken.xml" in refused.stderr and not db.exists()
    (folder / "broken.xml").unlink()
    result = run("ingest", "bibles", folder, "--json")
    assert {row["corpus"]: row["language"] for row in json.loads(result.stdout)} == {
        "fra-listed": "nor", "ger-luther": "deu", "kjv": "eng", "unknown": None,
    }  # fmt: skip
    assert "unknown has no language" in result.stderr
    assert "README" not in result.stderr


def test_a_strict_refusal_stores_nothing(tmp_path, db):
    write_bible(tmp_path / "b/a.tsv")
    (tmp_path / "b/z.tsv").write_text("verse\ttext\nTOB 1:1\tword\n")
    with pytest.raises(wordstab.InputError, match="no verse of the 66 books"):
        wordstab.ingest_bibles(tmp_path / "b", strict=True, db=db)
    assert not db.exists()


def test_verses_keep_their_references(tmp_path, db, rows):
    path = write_bible(tmp_path / "deu-a.tsv")
    with path.open("a") as file:
        file.write("REV 1:1\tmerged text\nREV 1:2\tmerged text\nREV 1:3\t123\n")
    (whole,) = wordstab.ingest_bibles(path, db=db)
    (new,) = wordstab.ingest_bibles(path, testament="new", suffix="-nt", db=db)
    part = wordstab.ingest_subset("part", "deu-a", where="testament = 'new'", db=db)
    assert (whole["verses"], new["corpus"], new["verses"]) == (81, "deu-a-nt", 41)
    assert part["tokens"] == new["tokens"] == 40 * 8 + 2
    assert (
        rows("from documents where corpus = 'deu-a-nt' order by document")[0]["name"] == "MAT 1:1"
    )
    assert wordstab.ingest_bibles(path, db=db) == [whole]
    with pytest.raises(wordstab.ConflictError, match="--replace"):
        wordstab.ingest_bibles(path, testament="old", db=db)


def test_too_few_verses_are_counted(tmp_path, run):
    result = run("ingest", "bibles", write_bible(tmp_path / "a.tsv"), "--min-verses", 23326)
    assert result.exit_code == 2 and "23,326 verses (the most is 80)" in result.stderr
    result = run("ingest", "bibles", tmp_path / "a.tsv", "--testament", "new", "--max-verses", 79)
    assert result.exit_code == 2 and "at most 79 in all" in result.stderr


def test_two_files_never_share_a_name(tmp_path, db):
    paths = [write_bible(tmp_path / f"b/deu.{seed}.tsv", seed=seed) for seed in (1, 2)]
    with pytest.raises(wordstab.InputError, match=r"deu.2.tsv: would be named 'deu'"):
        wordstab.ingest_bibles(paths, replace=True, db=db)
    assert not db.exists()


@pytest.mark.slow
def test_a_study_file_goes_from_bibles_to_languages(tmp_path, db, rows):
    for seed, name in enumerate(("deu-a", "deu-b", "fin-a")):
        write_bible(tmp_path / f"bibles/{name}.tsv", seed=seed)
    write_bible(tmp_path / "bibles/swe-short.tsv", books=["MAT"])
    write_wals(tmp_path / "wals", {"ger": {"1A": 1}}, {"ger": {"ISO639P3code": "deu"}})
    (tmp_path / "s.toml").write_text("""
        inputs = [
            {kind = "bibles", paths = ["bibles"], min_verses = 50, group = "full"},
            {kind = "wals", path = "wals", match = {fi = "ger"}},
        ]
        ensembles = [{corpora = ["full"], algorithm = "cbow", dim = 16, runs = 2, k = 10}]
        analyses = [{kind = "languages"}]
    """)
    with pytest.raises(wordstab.InputError, match="too few languages: 2 in all, 2 in WALS"):
        wordstab.run_study(tmp_path / "s.toml", jobs=1, db=db)
    german = rows("select avg(stability) as mean from stabilities where ensemble like 'deu%'")
    first = rows("from language_stability order by iso639_3")[0]
    assert (first["language_name"], first["corpora"]) == ("German", 2)
    assert first["mean_stability"] == pytest.approx(german[0]["mean"])
    assert first["tokens_per_word"] == pytest.approx(640 / 30)


def test_a_flag_goes_on_without_unreadable_files(tmp_path, db, caplog):
    write_bible(tmp_path / "b/deu-a.tsv")
    (tmp_path / "b/broken.xml").write_text("<osis>")
    with pytest.raises(wordstab.InputError, match=r"broken\.xml.*--skip-unreadable"):
        wordstab.ingest_bibles(tmp_path / "b", db=db)
    assert len(wordstab.ingest_bibles(tmp_path / "b", skip_unreadable=True, db=db)) == 1
    assert "broken.xml" in caplog.text
