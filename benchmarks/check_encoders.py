"""`check` on news items: one sentence encoder against another, and against quantised copies.

    python benchmarks/check_encoders.py DATA FOLDER

DATA is the folder that the studies read. The vectors are written to FOLDER, which needs the extra
`neural`, and are used again if they are there. Each item's headline is its query.
"""

import csv
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import wordstab

MODELS = {
    "l6": "sentence-transformers/all-MiniLM-L6-v2",
    "l12": "sentence-transformers/all-MiniLM-L12-v2",
}
QUERIES = 1000


def encode(model_name, texts):
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = (kind.from_pretrained(model_name) for kind in (AutoTokenizer, AutoModel))
    order = np.argsort([len(text) for text in texts])
    vectors = np.empty((len(texts), model.config.hidden_size), np.float32)
    for rows in np.array_split(order, len(texts) // 32):
        batch = tokenizer(
            [texts[row] for row in rows], padding=True, truncation=True, return_tensors="pt"
        )
        with torch.inference_mode():
            sums = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
        vectors[rows] = torch.nn.functional.normalize(sums).numpy()
    return vectors


def write(path, vectors, topics):
    lists = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
    columns = {"item_id": range(len(vectors)), "topic": topics[: len(vectors)], "embedding": lists}
    pq.write_table(pa.table(columns), path)


def write_encodings(data, folder):
    news = data / "benchmarks/classification/ag_news"
    names = (news / "classes.txt").read_text().split()
    with (news / "test.csv").open(encoding="utf-8", newline="") as file:
        classes, headlines, texts = zip(*csv.reader(file), strict=True)
    topics = [names[int(number) - 1] for number in classes]
    for name, model in MODELS.items():
        if not (folder / f"{name}.parquet").exists():
            write(folder / f"{name}-queries.parquet", encode(model, headlines[:QUERIES]), topics)
            write(folder / f"{name}.parquet", encode(model, texts), topics)


def write_copies(folder):
    """Each copy's name, and the --dtype that reads it."""
    table = pq.read_table(folder / "l6.parquet")
    vectors, topics = np.stack(table["embedding"].to_numpy()), table["topic"].to_pylist()
    is_sport = np.array(topics) == "Sports"
    shuffled = vectors.copy()
    shuffled[is_sport] = np.random.default_rng(0).permutation(vectors[is_sport])
    copies = {
        "bfloat16": ((vectors.view(np.uint32) + 0x8000 >> 16).astype(np.uint16), "bfloat16"),
        "int8": (np.rint(vectors * 127 / np.abs(vectors).max()).astype(np.int8), "integers"),
        "bits": (np.packbits(vectors > 0, axis=1), "bits"),
        "shuffled-sports": (shuffled, None),
    }
    for name, (values, dtype) in copies.items():
        write(folder / f"{name}.parquet", values, topics)
        yield name, dtype


def main(data, folder):
    write_encodings(data, folder)
    print("against l6 | items | sample of 1,000 | headlines as queries | worst topic")
    for name, dtype in [*write_copies(folder), ("l12", None)]:
        check = partial(
            wordstab.check,
            folder / "l6.parquet",
            folder / f"{name}.parquet",
            min_overlap=0,
            dtype=dtype,
        )
        full, sampled = check(slice_by="topic"), check(sample=1000)
        models = ("l6", name if name in MODELS else "l6")
        asked = check(queries=[folder / f"{each}-queries.parquet" for each in models])
        worst = min(full.measures[1:], key=lambda each: each["mean_overlap"])
        print(
            f"{name} | {full.mean_overlap:.1%} | {sampled.overlap_low:.1%} to "
            f"{sampled.overlap_high:.1%} | {asked.mean_overlap:.1%} | "
            f"{worst['slice']}, {worst['mean_overlap']:.1%}"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
