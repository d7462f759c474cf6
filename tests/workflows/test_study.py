import json
import os
import pickle

import pytest

import wordstab

from made_up_text import write_corpus

STUDY = """
name = "demo"

[[inputs]]
kind = "corpus"
name = "all"
paths = "text"
format = "sentences"
name_pattern = "{year}"

[[inputs]]
kind = "subset"
name = "early"
corpus = "all"
where = "year < 1880"
group = "halves"

[[inputs]]
kind = "subset"
name = "late"
corpus = "all"
where = "year >= 1880"
group = "halves"

[[ensembles]]
corpora = "halves"
runs = 2
k = 5
dim = 16
grid = { algorithm = ["skipgram", "glove"] }

[[ensembles]]
corpora = ["ear*"]
runs = 2
k = 5
dim = 16
variants = { window = [2, 5], min_count = [3] }
"""


@pytest.fixture
def study(tmp_path):
    write_corpus(tmp_path / "text")
    # As Notepad saves it.
    (tmp_path / "study.toml").write_text(STUDY, encoding="utf-8-sig", newline="\r\n")
    return tmp_path / "study.toml"


@pytest.mark.slow
def test_a_study_runs_once_and_its_views_compare_the_right_pairs(study, db, run, rows):
    planned = json.loads(run("run", study, "--dry-run", "--json").stdout)
    assert not db.exists()
    assert {step["status"] for step in planned} == {"to do"}
    assert sum(step["runs_to_train"] or 0 for step in planned) == 12

    assert [step.name for step in wordstab.run_study(study, db=db)] == [
        step["name"] for step in planned
    ]
    before = rows("from runs order by all"), rows("from store.pairs order by all")
    assert "Nothing is left to do" in run("run", study).stdout
    assert before == (rows("from runs order by all"), rows("from store.pairs order by all"))

    def between(a, b):
        [row] = rows("select avg(stability) as mean from stability_between(?, ?, 5)", a, b)
        return pytest.approx(row["mean"])

    settings = rows("from stability_by_setting where ensemble_a = 'early-dim16' order by setting")
    assert [(row["setting"], row["value_a"], row["value_b"]) for row in settings] == [
        ("algorithm", "skipgram", "glove"),
        ("min_count", "5", "3"),
        ("window", "5", "2"),
    ]
    assert settings[2]["mean_stability"] == between("early-dim16", "early-dim16-window2")
    [domain] = rows("from stability_by_corpus where algorithm = 'glove' and corpus_a < corpus_b")
    assert domain["mean_stability"] == between("early-glove-dim16", "late-glove-dim16")
    [glove] = rows(
        "from stability_by_algorithm where algorithm_a = 'glove' and algorithm_b = 'glove'"
    )
    assert (glove["pairs"], glove["floor"]) == (2, pytest.approx(glove["mean_stability"]))

    wordstab.remove("late", kind="corpus", cascade=True, db=db)
    left = [
        step.name
        for step in wordstab.run_study(study, dry_run=True, db=db)
        if step.status == "to do"
    ]
    assert left == ["late", "late-dim16", "late-glove-dim16"]
    assert rows("from stability_by_corpus where corpus_a != corpus_b") == []


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (
            "variants",
            "varaints",
            "[[ensembles]] 2: There is no key 'varaints'. Did you mean 'variants'",
        ),
        ("min_count", "min-count", "'min_count'"),
        ('"glove"', '"golve"', "algorithm is 'golve'"),
        ("window = [2, 5]", 'window = [2, "5"]', "window is '5'"),
        ("window = [2, 5]", "window = [2, 0]", "2: window is 0"),
        ("window = [2, 5]", f"seed = {list(range(10_001))}", "limit is 10,000"),
        ("runs = 2", "runs = true", "runs is True"),
        ('paths = "text"', "paths = { text = 1 }", "paths is a table"),
        ('"demo"', '"demo"\nanalyses = [{ kind = "zones", clusters = 1 }]', "--clusters is 1"),
        ('corpora = "halves"', 'corpora = "halfs"', "'halves'"),
        ('corpus = "all"', 'corpus = "al"', "'all'"),
        ('paths = "text"', 'paths = "txet"', "txet does not exist"),
        ('paths = "text"', "", "'paths' is missing"),
        ('kind = "subset"', 'kind = "subsets"', "[[inputs]] 2: kind"),
        ('"sentences"', '"lines"', "format is 'lines'"),
        ("[[ensembles]]", "[[ensemble]]", "'ensembles'"),
        ('name = "demo"', "name = demo", "line 2"),
        ("dim = 16", 'dim = 16\nname = "one"', "named 'one'"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_before_any_work(study, db, run, right, wrong, message):
    study.write_text(STUDY.replace(right, wrong))
    result = run("run", study)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr and "study.toml" in result.stderr
    assert not db.exists()


@pytest.mark.slow
def test_analyses_run_once_and_again_when_their_ensemble_grows(trained, tmp_path):
    def statuses(runs, **options):
        (tmp_path / "s.toml").write_text(f"""
            [[ensembles]]
            corpora = "topics"
            dim = 16
            runs = {runs}
            grid = {{ window = [2, 3] }}
            [[analyses]]
            kind = "zones"
            ensembles = "*window2"
            [[analyses]]
            kind = "compare"
            k = 5
            b = "topics-dim16-window3"
            a = "topics-dim16-window2"
        """)
        steps = wordstab.run_study(tmp_path / "s.toml", db=trained, **options)
        return [step.status for step in steps if step.kind != "ensemble"]

    assert statuses(2) == ["done now"] * 2
    assert statuses(2) == statuses(2, dry_run=True) == ["already done"] * 2
    assert statuses(3, dry_run=True) == ["to do"] * 2


@pytest.mark.slow
def test_several_evaluations_of_one_ensemble_are_each_done(released, tmp_path, caplog):
    step = '[[analyses]]\nkind = "evaluate"\nstudy = "periods"\nbenchmarks = "{}"\n'
    (tmp_path / "a.toml").write_text(step.format("rated") + step.format("tagged"))
    wordstab.run_study(tmp_path / "a.toml", db=released)
    rows = wordstab.evaluate("*a[rt]*[ey]", "r*", db=released)
    assert [row["ensemble"] for row in rows] == ["early", "late"]
    steps = wordstab.run_study(tmp_path / "a.toml", dry_run=True, db=released)
    assert [each.status for each in steps] == ["already done"] * 6
    with caplog.at_level("INFO", "wordstab"):
        wordstab.remove("narrow", db=released)
    assert "'pairs periods', the analysis 'settings periods'" in caplog.text


@pytest.mark.slow
def test_a_dry_run_sees_a_changed_k_a_second_ensemble_and_a_removed_set(released, tmp_path):
    (tmp_path / "mine.tsv").write_text("t1w1\tt1w2\t3\nt1w1\tt2w2\t1\n")
    file = tmp_path / "a.toml"
    file.write_text("""
        inputs = [{ kind = "benchmark", name = "mine", paths = "mine.tsv" }]
        analyses = [
            { kind = "compare", a = "early", b = "late", k = 5 },
            { kind = "spaces", study = "periods", ensembles = "early", other = "late" },
        ]
    """)

    def statuses(**options):
        return [step.status for step in wordstab.run_study(file, db=released, **options)]

    assert statuses(dry_run=True) == ["to do"] * 3
    assert statuses() == ["done now"] * 3
    wordstab.remove("mine", db=released)
    assert statuses(dry_run=True) == ["to do", "already done", "already done"]


def statuses(db, tmp_path, text, **options):
    (tmp_path / "a.toml").write_text(f'name = "periods"\n{text}')
    steps = wordstab.run_study(tmp_path / "a.toml", db=db, **options)
    return [step.status for step in steps if step.kind != "ensemble"]


def test_two_steps_of_a_kind_are_both_kept_or_refused(released, tmp_path):
    steps = """analyses = [
        {{ kind = "{0}", ensembles = "late", k = 5 }}, {{ kind = "{0}", ensembles = "late", k = 8 }}
    ]"""
    assert statuses(released, tmp_path, steps.format("spaces")) == ["done now"] * 2
    assert statuses(released, tmp_path, steps.format("spaces")) == ["already done"] * 2
    found = wordstab.query("select distinct k from space_measures order by k", db=released)
    assert found["k"].to_pylist() == [5, 8, 10]
    with pytest.raises(
        wordstab.InputError, match=r"2: This and \[\[analyses\]\] 1 would overwrite"
    ):
        statuses(released, tmp_path, steps.format("zones"))
    assert not wordstab.query("from zone_summary where ensemble = 'late'", db=released).num_rows


@pytest.mark.slow
def test_a_dry_run_says_what_the_run_then_does(released, tmp_path):
    def both(text):
        foretold = statuses(released, tmp_path, text, dry_run=True)
        done = statuses(released, tmp_path, text)
        assert [each.replace("to do", "done now") for each in foretold] == done
        return done[0]

    words = 'analyses = [{{ kind = "words", ensembles = "early"{} }}]'
    assert both(words.format(', without = "norm"')) == "done now"
    assert both(words.format(', without = "norm"')) == "already done"
    assert both(words.format("")) == "done now"
    pairs = 'analyses = [{ kind = "pairs" }]\n'
    assert both(pairs) == "already done"
    member = (
        '{{ corpora = "{0}", name = "{0}", dim = 8, subsample = 0, runs = 3, k = 10, depth = 10 }}'
    )
    assert (
        both(f"{pairs}ensembles = [{member.format('early')}, {member.format('late')}]")
        == "done now"
    )


class Trap:
    """Makes a folder when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


VECTORS = 'inputs = [{{ kind = "vectors", name = "v", k = 1, files = "{}"{} }}]'


@pytest.mark.parametrize("key", ["", ", allow_pickle = true"])
def test_only_the_command_line_lets_a_pickle_run(run, db, tmp_path, key):
    file, sprung = tmp_path / "s.toml", tmp_path / "sprung"
    (tmp_path / "v.pkl").write_bytes(pickle.dumps(Trap(sprung)))
    file.write_text(VECTORS.format("v.pkl", key))
    assert run("run", file, "--dry-run").exit_code == 0
    refused = run("run", file)
    assert refused.exit_code == 2 and "--allow-pickle" in refused.stderr
    assert not sprung.exists()
    run("run", file, "--allow-pickle")
    assert sprung.exists()


@pytest.mark.parametrize(
    "keys",
    [
        'paths = "../home/diary.txt"',
        'paths = "{home}/diary.txt"',
        'paths = "../ho*/*.txt"',
        'paths = "linked/diary.txt"',
        'paths = "linked"',
        'paths = "linked-twice"',
        'paths = "own.txt", phrases = "../home/diary.txt"',
        'collection = "sotu", paths = "../../home/diary.txt"',
    ],
)
def test_only_the_command_line_lets_a_path_leave_the_folder(run, db, tmp_path, keys):
    home, data = tmp_path / "home", tmp_path / "data"
    for folder in (home, data, data / "linked", data / "linked-twice", data / "sotu"):
        folder.mkdir()
    for text in (home / "diary.txt", data / "own.txt"):
        text.write_text("dear diary\n")
    (data / "linked/diary.txt").symlink_to(home / "diary.txt")
    (data / "linked-twice/inner").symlink_to(data / "linked")
    file = tmp_path / "s.toml"
    file.write_text(f'inputs = [{{ kind = "corpus", name = "c", {keys.format(home=home)} }}]')
    command = ("run", file, "--data", data)
    assert f"Reads {home.resolve() / 'diary.txt'}\n" in run(*command, "--dry-run").stdout
    refused = run(*command)
    assert refused.exit_code == 2 and "--allow-outside-paths" in refused.stderr
    assert not db.exists()
    assert run(*command, "--allow-outside-paths", "--jobs", 1).exit_code == 0


def test_only_the_command_line_chooses_a_scheduler(study, run, db, monkeypatch):
    def train(database, plans, jobs, scheduler):
        raise wordstab.InputError(f"Would train on {scheduler}.")

    monkeypatch.setattr("wordstab.workflows.study.train_planned", train)
    study.write_text(f'scheduler = "theirs"\n{STUDY}')
    refused = run("run", study)
    assert refused.exit_code == 2 and "--scheduler theirs" in refused.stderr
    assert not db.exists()
    assert "Would train on mine" in run("run", study, "--scheduler", "mine", "--jobs", 1).stderr


def test_a_fault_in_a_file_is_told_as_its_own_command_tells_it(run, tmp_path):
    (tmp_path / "v.vec").write_text("3 2\na 1 0\nb nan 1\nc 1 1\n")
    (tmp_path / "s.toml").write_text(VECTORS.format("v.vec", ""))
    direct = run("ingest", "vectors", "v", tmp_path / "v.vec").stderr.removeprefix("Error: ")
    result = run("run", tmp_path / "s.toml")
    assert result.exit_code == 2 and "'b'" in direct and result.stderr.endswith(direct)


def test_a_named_analysis_that_changed_needs_replace(trained, tmp_path):
    step = 'analyses = [{{ kind = "similarity", ensemble = "topics", name = "s", {} }}]'
    statuses(trained, tmp_path, step.format('word = "t1w1", other = "t1w2"'))
    changed = step.format('word = "t1w1", other = "t1w3"')
    with pytest.raises(wordstab.ConflictError, match="--replace"):
        statuses(trained, tmp_path, changed, dry_run=True)
    assert statuses(trained, tmp_path, changed, replace=True) == ["done now"]
