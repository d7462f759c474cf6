import csv
import shutil

import numpy as np
import pytest

import wordstab
from wordstab.ingest.languages.wals_layouts import read_atlas

from made_up_languages import plant_study, write_wals

VALUES = {
    "cmn": {"26A": 2},
    "mnd": {"26A": 1, "81A": 2},
    "dia": {"81A": 2},
    "ger": {"26A": 2, "81A": 7},
    "lat": {"26A": 2},
    "nan": {"81A": 1},
    "scr": {"26A": 2},
}
ABOUT = {
    "cmn": {"ISO639P3code": "com"},
    "mnd": {"ISO639P3code": "cmn", "Family": "Sino-Tibetan", "Latitude": "34"},
    "dia": {"ISO639P3code": "deu", "Glottocode": "dial1234"},
    "ger": {"ISO639P3code": "deu"},
    "lat": {"ISO639P3code": "lav"},
    "nan": {"ISO_codes": "niq nan"},
    "scr": {"ISO639P3code": "hbs"},
}
WORDS = {"de1": [0.0, 0.15, 0.5, 1.0], "de2": [0.1, 0.15, 0.7]}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wals")
    corpora = {name: ("deu", words, 100 * len(words)) for name, words in WORDS.items()}
    scores = {"cmn": 0.6, "zho": 0.4, "lat": 0.1, "nan": 0.2, "srp": 0.2, "hrv": 0.1, "lav": 0.3}
    corpora |= {code: (code, score, 100) for code, score in scores.items()}
    plant_study(folder / "test.duckdb", "s", corpora | {"none": (None, 0.9, 100)})
    wordstab.ingest_wals(write_wals(folder / "cldf", VALUES, ABOUT), db=folder / "test.duckdb")
    return folder


@pytest.fixture
def cldf(original, db):
    shutil.copy(original / "test.duckdb", db)
    return original / "cldf"


def matches(rows):
    return {row["corpus"]: row["wals_code"] for row in rows("from corpus_languages")}


def test_languages_join_by_iso_code_and_never_by_id(cldf, rows):
    assert matches(rows) == {
        "cmn": "mnd", "zho": "mnd", "de1": "ger", "de2": "ger", "lat": None, "lav": "lat",
        "nan": "nan", "srp": "scr", "hrv": "scr", "none": None,
    }  # fmt: skip


def test_a_match_can_be_overridden_and_undone(cldf, run, rows):
    before = matches(rows)
    result = run("ingest", "wals", cldf, "--match", "de=DIAL1234", "--match", "lav=none")
    assert matches(rows) == before | {"de1": "dia", "de2": "dia", "lav": None}
    assert "No entry for lat, lav, none." in result.stdout
    run("ingest", "wals", cldf / "values.csv", "--match", "ger=auto")
    assert matches(rows) == before | {"lav": None}
    result = run("ingest", "wals", cldf, "--match", "de=xyz")
    assert result.exit_code == 2 and "'xyz' is no WALS code" in result.stderr


def test_another_release_needs_replace(cldf, tmp_path, run, rows):
    other = write_wals(tmp_path / "other", VALUES | {"scr": {"26A": 1}}, ABOUT)
    result = run("ingest", "wals", other)
    assert result.exit_code == 2 and "(1 values differ); add --replace" in result.stderr
    assert run("ingest", "wals", other, "--replace").exit_code == 0
    assert rows("from wals_values where wals_code = 'scr'")[0]["value"] == "Value 1"


def test_the_wide_export_equals_cldf(tmp_path):
    entries = {code: VALUES[code] for code in ("mnd", "lat")}
    (tmp_path / "export.csv").write_text(
        "wals_code;iso_code;Name;latitude;family;26A Feature 26A;81A Feature 81A\r\n"
        "mnd;cmn;Mnd;34,0;Sino-Tibetan;1 Value 1;2 Value 2\r\nlat;lav;Lat;NA;;2 Value 2;NA\r\n"
    )
    atlas = read_atlas(write_wals(tmp_path / "cldf", entries, ABOUT))
    assert read_atlas(tmp_path / "export.csv") == atlas
    assert [feature["area"] for feature in atlas.features] == ["Morphology", "Word Order"]


@pytest.mark.parametrize(
    ("file", "added", "message"),
    [
        ("values.csv", "xyz,26A,26A-1", "line 11: 'xyz' is not in languages.csv"),
        ("values.csv", "ger,26A,26A-1", "gives 'ger' two values of 26A"),
        ("languages.csv", "ger,German", "'ger' is empty or used twice"),
        ("languages.csv", "Total", "'Total' has no Name"),
        ("languages.csv", "abc,Abc,,,,,north", "'north', not a number"),
        ("codes.csv", None, "lacks codes.csv"),
    ],
)
def test_a_broken_release_is_refused(tmp_path, file, added, message):
    path = write_wals(tmp_path / "cldf", VALUES, ABOUT) / file
    path.write_text(f"{path.read_text()}{added}\n") if added else path.unlink()
    with pytest.raises(wordstab.InputError, match=message):
        read_atlas(path.parent)


def test_a_language_is_the_mean_of_its_corpora(cldf, rows):
    (german,) = rows("from language_stability where iso639_3 = 'deu'")
    assert german["mean_stability"] == pytest.approx((1.65 / 4 + 0.95 / 3) / 2)
    assert (german["best_corpus"], german["rank"]) == ("de1", 3)
    bands = rows("from language_histogram where iso639_3 = 'deu'")
    assert {row["min_stability"]: row["share"] for row in bands} == pytest.approx(
        {0: 1 / 8, 0.1: 1 / 6, 0.15: 1 / 8 + 1 / 6, 0.5: 1 / 8, 0.7: 1 / 6, 0.95: 1 / 8}
    )
    (features,) = rows("from language_features where iso639_3 = 'deu'")
    assert features["type_token_ratio"] == pytest.approx((50 / 400 + 50 / 300) / 2)


def test_translations_are_compared(cldf, rows):
    (pair,) = rows("from translation_agreement")
    assert (pair["words"], pair["histogram_overlap"]) == (3, 0.25)
    assert pair["correlation"] == pytest.approx(np.corrcoef(WORDS["de1"][:3], WORDS["de2"])[0, 1])


def test_an_entry_counts_once_among_a_value(cldf, rows):
    (value,) = rows("from stability_by_wals_value where wals_feature = '26A' and value_number = 2")
    scores = [0.15, 0.3, (1.65 / 4 + 0.95 / 3) / 2]
    quartiles = [value[each] for each in ("lower_quartile", "median_stability", "upper_quartile")]
    assert (value["languages"], value["topic"]) == (3, "affixing")
    assert quartiles == pytest.approx(np.quantile(scores, [0.25, 0.5, 0.75]))


def test_the_real_layouts_agree(real_data):
    old, new, wide = (
        read_atlas(real_data / "wals" / name)
        for name in ("cldf-v2020", "cldf-v2020.4", "wide-2015")
    )
    assert (len(new.languages), len(new.features), len(new.values)) == (2662, 192, 76475)
    assert (len(wide.languages), len(wide.values)) == (2679, 76465)
    areas = [{f["wals_feature"]: f["area"] for f in each.features} for each in (old, new, wide)]
    assert areas[0] == areas[1] == areas[2] and len(set(areas[0].values())) == 11
    assert old.values == new.values


def test_real_languages_get_their_listed_entries(real_data, db):
    with (real_data / "bibles/index.csv").open(encoding="utf-8") as file:
        listed = {row["iso639_3"]: row["wals_code"] or None for row in csv.DictReader(file)}
    plant_study(db, "s", {code: (code, 0.5, 100) for code in listed})
    summary = wordstab.ingest_wals(real_data / "wals/cldf-v2020.4", db=db)
    assert {row["iso639_3"]: row["wals_code"] for row in summary.matches} == listed
