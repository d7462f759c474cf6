"""Made-up files under the names that the manual's examples use."""

import lzma
import re
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wordstab.ingest.benchmarks.at_hand import benchmarks_at_hand

from made_up_languages import make_typology, write_wals
from made_up_text import topic_documents

NAMED = (
    "uniform standard security energy constitution liberty war enemy army navy troops schools "
    "teachers students family children peace mexico friendship treaty harmony battle"
)
TOPICS, WORDS_A_TOPIC = 10, 20


@pytest.fixture(scope="session")
def example_files(tmp_path_factory):
    """A folder to copy, not to change."""
    folder = tmp_path_factory.mktemp("examples")
    # Real words, so that the built-in benchmarks and parts of speech know them.
    rated = benchmarks_at_hand()["wordsim353"].read_text(encoding="utf-8")
    pairs = re.findall(r"(?m)^([a-z]+)\t([a-z]+)\t", rated)
    words = [*dict.fromkeys([*NAMED.split(), *(word for pair in pairs for word in pair)])]
    words = words[: TOPICS * WORDS_A_TOPIC]
    for add in (_add_corpora, _add_vectors, _add_tasks):
        add(folder, words, Random(0))
    _add_languages(folder / "data")
    return folder


def _write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    opener = lzma.open if path.suffix == ".xz" else Path.open
    with opener(path, "wt", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


def _add_corpora(folder, words, random):
    def spelled(sentence):
        return re.sub(r"t(\d+)w(\d+)", lambda m: words[int(m[2]) * TOPICS + int(m[1])], sentence)

    documents = topic_documents(topics=TOPICS, words_a_topic=WORDS_A_TOPIC, sentences=30)
    texts = {1790 + 4 * number: [*map(spelled, each)] for number, each in enumerate(documents)}
    for year, sentences in texts.items():
        term = year // 8
        _write(folder / "sotu" / f"{year}_speaker_{term}_{'dr'[term % 2]}.txt", sentences)
        _write(folder / "novels" / f"ENG{year}.txt", sentences)
    shutil.copytree(folder / "sotu", folder / "texts")
    shutil.make_archive(folder / "sotu", "xztar", folder / "sotu")
    for place in (folder, folder / "DATA/english/fiction-eltec"):
        shutil.make_archive(place / "level1", "xztar", folder / "novels")
    for name, separator in (("novels.csv", ","), ("ELTeC-eng_metadata.tsv", "\t")):
        rows = [("id", "year"), *((f"ENG{year}", str(year)) for year in texts)]
        _write(folder / name, map(separator.join, rows))
    _write(folder / "posts.csv", ["id,message", *(f"{y},{t[0]}" for y, t in texts.items())])
    speeches = (f"{y},s{y // 8},{'DR'[y // 8 % 2]},{'. '.join(t)}" for y, t in texts.items())
    _write(folder / "speeches.csv", ["year,speaker,party,speech", *speeches])
    verses = (f"GEN 1:{number}\t{text}" for number, text in enumerate(texts[1870], 1))
    _write(folder / "DATA/bibles/eng-kjv.tsv.xz", ["verse\ttext", *verses])
    _write(folder / "families.txt", ["family", "children"])
    norms = (f"{word},NOUN,{random.randint(1, 5)}" for word in words)
    _write(folder / "lexicons/norms.csv", ["word,pos,concreteness", *norms])


def _add_vectors(folder, words, random):
    noise = np.random.default_rng(0).standard_normal
    space = noise((len(words), 8))
    for name in ("run1", "run2", "run3"):
        rows = zip(words, space + 0.01 * noise(space.shape), strict=True)
        _write(folder / f"{name}.vec", (" ".join([word, *map(str, row)]) for word, row in rows))
    shop = {"category": ["hats", "shoes"] * (len(words) // 2), "views": range(len(words))}
    for name, vectors in (("old", space), ("new", space + 0.05 * noise(space.shape))):
        table = pa.table({"word": words, **shop, "vector": vectors.tolist()})
        pq.write_table(table, folder / f"{name}.parquet")
        np.save(folder / f"{name}-queries.npy", space[:20] + 0.01 * noise((20, 8)))
    _write(folder / "bestsellers.txt", random.sample(words, 20))


def _add_tasks(folder, words, random):
    def rated(length, separator):
        for _ in range(40):
            texts = (" ".join(random.sample(words, length)) for _ in range(2))
            yield separator.join([*texts, f"{random.uniform(1, 5):.2f}"])

    def tagged():
        for number in range(30):
            yield f"# newdoc id = {random.choice(['email', 'weblog'])}-{number}"
            for place, word in enumerate(random.sample(words, 6), 1):
                yield f"{place}\t{word}\t_\t{('NOUN', 'VERB')[len(word) % 2]}" + "\t_" * 6
            yield ""

    fetched = folder / "cache/benchmarks"
    _write(fetched / "stsbenchmark/sts-test.csv", rated(4, ","))
    _write(fetched / "word-similarity/EN-MTurk-287.txt", rated(1, "\t"))
    _write(folder / "ppdb-sample.tsv", ["text1\ttext2\trating", *rated(3, "\t")])
    for split in ("train", "test"):
        _write(folder / f"UD_English-EWT/en_ewt-ud-{split}.conllu", tagged())


def _add_languages(folder):
    values, about = make_typology()
    names = [f"{entry[1:]}-made" for entry in list(values)[2:14]]
    values |= {"tmo": {"2A": 1}, "ams": {"2A": 1}}
    write_wals(folder / "wals", values, about | {"ams": {"Glottocode": "stan1318"}})
    for seed, name in enumerate([*names, "eng-kjv"]):
        books = topic_documents(seed, documents=2, topics=3, sentences=40 + seed)
        verses = (
            f"{book} 1:{number}\t{text}"
            for book, texts in zip(("GEN", "MAT"), books, strict=True)
            for number, text in enumerate(texts, 1)
        )
        _write(folder / f"bibles/{name}.tsv", ["verse\ttext", *verses])
