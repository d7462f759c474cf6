import csv

import numpy as np
import pyarrow as pa
import pycountry

from wordstab.db import Database
from wordstab.db.ensembles import join_study

CODES = sorted(each.alpha_3 for each in pycountry.languages if each.alpha_3.startswith("b"))[:60]


def write_wals(folder, values, about=None):
    """Writes a CLDF folder. `values` is {entry: {feature: number}}; `about` adds to an entry."""
    features = sorted({feature for known in values.values() for feature in known})
    pairs = sorted({pair for known in values.values() for pair in known.items()})
    blank = dict.fromkeys(["ISO639P3code", "ISO_codes", "Glottocode", "Family", "Latitude"], "")
    tables = {
        "languages": [
            {"ID": code, "Name": code.title()} | blank | (about or {}).get(code, {})
            for code in values
        ],
        "parameters": [{"ID": each, "Name": f"Feature {each}"} for each in features],
        "codes": [{"ID": f"{f}-{n}", "Name": f"Value {n}", "Number": n} for f, n in pairs],
        "values": [
            {"Language_ID": code, "Parameter_ID": feature, "Code_ID": f"{feature}-{number}"}
            for code, known in values.items()
            for feature, number in known.items()
        ],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    return folder


def plant_study(db, study, corpora):
    """Stores a study as if it were trained, from {corpus: (language, stabilities, tokens)}."""
    with Database(db).write() as session:
        first = 1000 + 1000 * len(session.select("store.studies"))
        ids, names = list(range(first, first + len(corpora))), list(corpora)
        languages, stabilities, tokens = zip(*corpora.values(), strict=True)
        sizes = [np.size(each) for each in stabilities]
        facts = {"corpus_id": ids, "corpus": names, "language": languages, "tokens": tokens}
        session.append(
            "store.corpora", pa.table(facts), documents=50, sentences=50, types=50,
            origin={}, is_parsed=False, tokens_digest="", folder="",
        )  # fmt: skip
        session.append(
            "store.ensembles",
            pa.table({"ensemble_id": ids, "corpus_id": ids, "ensemble": names}),
            settings={}, changes={}, depth=10, ks=[10], is_measured=True,
            is_approximate=False,
        )  # fmt: skip
        for run in (1, 2):
            session.append(
                "store.runs",
                pa.table({"ensemble_id": ids}),
                run=run, words=10, dim=2, search_seconds=0, versions={}, vectors_file="",
                created_at="2000-01-01",
            )  # fmt: skip
        words = {
            "ensemble_id": np.repeat(ids, sizes),
            "word_id": np.concatenate([np.arange(size) for size in sizes]),
            "stability": np.hstack(stabilities),
        }
        session.append("store.stabilities", pa.table(words), k=10)
        join_study(session, study, names)


def make_typology():
    """60 made-up entries in 12 families, with gaps, a rare feature and a chain of near-copies."""
    random = np.random.default_rng(0)
    values = {f"w{code}": {} for code in CODES}
    for place, known in enumerate(values.values()):
        for number in range(2, 21):
            if random.random() < (0.1 if place < 2 else 0.85):
                known[f"{number}A"] = int(random.choice([1, 2, 3], p=[0.5, 0.42, 0.08]))
        if place >= 2:
            known["1A"] = 1 + place % 2
            known["21A"] = 1 + (place < 30)
            known["22A"] = 1 + (place < 34)
            known["23A"] = 1 + (place < 38)
        if place >= 48:
            known["24A"] = 1 + place % 2
    about = {
        f"w{code}": {"ISO639P3code": code, "Family": f"Family {place // 5}"}
        for place, code in enumerate(CODES)
    }
    return values, about
