import csv
import io
import json
import shlex
import shutil
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import wordstab

AWKWARD = ["[bold]x[/bold]", "'; drop table", "=1+1", "%", "null", "\x1b[2J", "a,b", "中文"]


def test_train_ends_with_a_command_that_works(trained, run):
    result = run("train", "topics", "--name", "my topics", "--runs", 2, "--dim", 16)
    assert "Mean stability" in result.stdout
    _, _, *command = shlex.split(result.stdout.splitlines()[-1])
    assert "in 2 of 2 runs" in run(*command).stdout


def test_word_agrees_with_the_views(trained, run, rows):
    report = json.loads(run("word", "topics", "t1w1", "--json").stdout)
    [stored] = rows("from stabilities where word = 't1w1' and k = 10")
    assert (report["stability"], report["std_error"]) == (stored["stability"], stored["std_error"])
    listed = csv.DictReader(io.StringIO(run("word", "topics", "t1w1", "--csv").stdout))
    consensus = rows("from consensus_neighbors where word = 't1w1' and k = 10")
    assert {row["neighbor"]: float(row["support"]) for row in listed} == {
        row["neighbor"]: row["support"] for row in consensus
    }
    [other_k] = rows("from stabilities_at('topics', 4) where word = 't1w1'")
    assert wordstab.word("topics", "t1w1", k=4, db=trained).stability == other_k["stability"]


def test_an_unknown_word_gets_the_reason(trained, run, rows):
    wordstab.train("topics", name="few", runs=2, dim=16, min_count=30, db=trained)
    [rare] = rows("from word_features order by frequency limit 1")
    for arguments, parts in [
        (["few", rare["word"]], [f"occurs {rare['frequency']} times", "--min-count is 30"]),
        (["topics", "T1W1́"], ["other accents", "'t1w1'"]),
        (["t1w1", "topics"], ["give 'topics' before the word"]),
        (["topics", "t1ww1"], ["does not occur", "'t1w1'"]),
        (["topisc", "t1w1"], ["no ensemble", "'topics'"]),
        (["topics", "t1w1", "--k", 26], ["--depth"]),
    ]:
        result = run("word", *arguments)
        assert (result.exit_code, result.stdout) == (2, "")
        assert all(part in result.stderr for part in parts), result.stderr


def test_words_stay_text(run, write_vectors):
    file = write_vectors("a.vec", AWKWARD, np.random.default_rng(0).normal(size=(8, 3)))
    run("ingest", "vectors", "[red]", file, file)
    shown = run("word", "[red]", "'; drop table").stdout
    assert "[bold]x[/bold]" in shown and "[red]" in shown and "\\x1b[2J" in shown
    query = "select word from stabilities"
    assert {row["word"] for row in json.loads(run("sql", query, "--json").stdout)} == set(AWKWARD)
    assert {
        row["word"]
        for row in csv.DictReader(io.StringIO(run("sql", query, "--csv", "--exact").stdout))
    } == set(AWKWARD)
    assert "'=1+1" in run("sql", query, "--spreadsheet").stdout.splitlines()


def test_sql_takes_a_query_a_file_or_standard_input(trained, run, tmp_path):
    query = "select runs, 'é' as a, 'nan'::double as a from ensembles;" + " " * 300
    (tmp_path / "q.sql").write_text(query, encoding="utf-16")
    for result in (
        run("sql", query, "--json"),
        run("sql", tmp_path / "q.sql", "--json"),
        run("sql", "--json", stdin=query),
    ):
        assert [list(row.values()) for row in json.loads(result.stdout)] == [[3, "é", None]]
    assert run("sql", "select run from runs where false", "--csv").stdout == "run\n"


def test_sql_is_read_only_unless_asked(trained, run, rows):
    refused = run("sql", "create table notes as select 1 as a")
    assert (refused.exit_code, "--write" in refused.stderr) == (2, True)
    assert run("sql", "create table notes as select 1 as a", "--write").exit_code == 0
    assert run("sql", "delete from notes; from nowhere", "--write").exit_code == 2
    assert rows("from notes") == [{"a": 1}]


@pytest.mark.parametrize(
    "query", ["selec 1", "from stabilitys", "", "missing.sql", "select 'a'::int"]
)
def test_bad_sql_gets_one_line(trained, run, query):
    result = run("sql", query)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["plot", "histogram", "topics", "--csv", "--k", 0], "--k is 0; give 1 or more"),
        (["contrast", "topics", "--by", "year", "--top", -1], "--top is -1; give 0 or more"),
    ],
)
def test_a_range_holds_where_the_command_keeps_the_number_to_itself(trained, run, words, message):
    result = run(*words)
    assert (result.exit_code, result.stdout, message in result.stderr) == (2, "", True)


def test_list(trained, run):
    listed = json.loads(run("list", "--json").stdout)
    assert [(row["kind"], row["name"]) for row in listed] == [
        ("corpus", "topics"),
        ("ensemble", "topics"),
    ]
    assert "skipgram" in run("list").stdout


def test_help_loads_no_heavy_library():
    check = "import sys, wordstab.cli.main; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", check], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "duckdb", "pyarrow", "rich", "datasette"} & set(loaded.stdout.split())


def test_a_closed_pipe_is_no_failure(trained):
    command = [sys.executable, "-m", "wordstab", "sql", "from neighbors", "--csv", "--db", trained]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_closed_pipe_undoes_no_write(trained, rows):
    insert = "create table n (i int); insert into n from range(100000) returning i"
    command = [sys.executable, "-m", "wordstab", "sql", insert, "--write", "--csv", "--db", trained]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
    assert rows("select count(*) as n from n") == [{"n": 100_000}]


def test_the_database_alone_serves_where_no_vector_is_needed(trained, run):
    shutil.rmtree(f"{trained}.files")
    assert run("advise", "topics").exit_code == run("word", "topics", "t1w1").exit_code == 0


def test_a_traceback_keeps_the_exit_status(run, monkeypatch):
    monkeypatch.setenv("WORDSTAB_DEBUG", "1")
    result = run("check", "a", "b", "--min-overlap", 0.5)
    assert (result.exit_code, "Traceback" in result.stderr) == (2, True)


def test_a_lexicon_is_removed_in_one_language(run, rows, tmp_path):
    (tmp_path / "norms.csv").write_text("word,concreteness\nchat,1\nchien,2\n")
    for language in ("fr", "en"):
        run("ingest", "lexicon", tmp_path / "norms.csv", "--language", language)
    assert "--language eng or fra" in run("remove", "norms").stderr
    assert run("remove", "lexicon", "norms", "--language", "fra").exit_code == 0
    assert rows("select distinct language from store.lexicon_words") == [{"language": "eng"}]
    assert run("remove", "norms").exit_code == 0
    assert rows("from lexicons") == []


def test_ctrl_c_in_a_query_is_an_interruption(trained, run):
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
    assert run("sql", "select sum(hash(range)) from range(3e10::bigint)").exit_code == 130


def test_a_word_is_found_as_it_is_typed_in_a_sentence(trained):
    assert wordstab.word("topics", "T1W1", db=trained).word == "t1w1"


def test_undertraining_is_named_and_more_epochs_mend_it(trained, run):
    brief = run("train", "topics", "--name", "brief", "--runs", 2, "--dim", 16, "--epochs", 5)
    cosines = wordstab.keyed_vectors("brief", run=1, db=trained).get_normed_vectors()
    expected = (cosines @ cosines.T)[np.triu_indices(len(cosines), 1)].mean()
    found = wordstab.similarity("brief", "t1w1", "t1w2", db=trained).random_cosine
    assert found.values[0] == pytest.approx(expected, abs=1e-5) and expected > 0.7
    assert "too briefly" in brief.stdout and "too briefly" in run("advise", "brief").stdout
    assert "too briefly" not in run("train", "topics", "--runs", 2, "--dim", 16).stdout


def test_a_column_with_a_dash_is_named_with_an_underscore(run, rows, tmp_path):
    (tmp_path / "a.csv").write_text("text,author-gender\none two,F\nthree four,M\n")
    run("ingest", "corpus", "all", tmp_path / "a.csv")

    def subset(condition):
        return run("ingest", "subset", "part", "all", "--replace", "--where", condition)

    assert "1 document" in subset("author_gender = 'F'").stdout
    assert "author_gender (category)" in subset("author-gender = 'F'").stderr
    assert "1 document" in subset("author_gender = 'f'").stdout
    assert "author_gender holds 'F', 'M'" in subset("author_gender = 'x'").stderr
    assert "Every document" in subset("'author-gender' != 'M'").stderr
