"""The rows that every question about texts stores alike."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from wordstab.compute.texts.asking import Texts
from wordstab.compute.texts.division import Division
from wordstab.compute.texts.examining import Finding
from wordstab.compute.texts.statistics import verdicts
from wordstab.compute.texts.statistics.layout import combined, first_of_each
from wordstab.compute.texts.statistics.sizes import Size
from wordstab.compute.texts.statistics.timing import Timing
from wordstab.db import Row
from wordstab.db.analysis import table
from wordstab.db.quotations import quotations
from wordstab.values.places import documents_at


def judged(findings: Sequence[Finding]) -> list[tuple[Finding, float, float]]:
    """Each with its p and q."""
    p, q = verdicts.judge(np.array([each.z for each in findings]))
    return list(zip(findings, p.tolist(), q.tolist(), strict=True))


def sized(name: str, size: Size) -> Row:
    return {name: size.value, f"{name}_low": size.low, f"{name}_high": size.high}


def dated(timing: Timing | None, division: Division) -> Row:
    """The change lies between the last text with the old use and the first with the new."""
    if not timing:
        return dict.fromkeys(("shape", "onset", "onset_low", "onset_high"))
    return {
        "shape": timing.shape,
        "onset": None if timing.shape == "drift" else division.firsts[timing.onset],
        "onset_low": division.firsts[timing.low - 1],
        "onset_high": division.lasts[timing.high],
    }


def design_row(texts: Texts, measured: str) -> Row:
    """The columns of `change_designs` that say what was compared."""
    design, corpora = texts.design, texts.metadata.corpora
    scale = design.division.scale
    return {
        "corpus_id": corpora[0].corpus_id,
        "other_corpus_id": corpora[1].corpus_id if len(corpora) > 1 else None,
        "covariate": design.by,
        "question": design.layout.question,
        "within_columns": [*design.within, *filter(None, [design.time])],
        "cluster_column": design.cluster,
        "per_column": design.per and design.per.name,
        "is_dated": bool(scale and scale.is_dated),
        "documents": design.documents,
        "documents_left_out": texts.corpus.document_count - design.documents,
        "clusters": design.clusters if design.cluster else None,
        "design": design.sentence(" and ".join(corpus.name for corpus in corpora), measured),
        "choices": list(design.choices),
    }


def parts_table(texts: Texts) -> pa.Table:
    division, layout = texts.design.division, texts.design.layout
    kept, count = layout.is_compared, len(division.labels)
    parts = division.part_of[kept]
    firsts = first_of_each(combined(parts, layout.clusters[kept]))
    sizes = texts.metadata.tokens[kept]
    tokens = np.bincount(parts, sizes, count)
    times = np.bincount(parts, sizes * layout.values[layout.levels[kept]], count)
    return table(
        part=np.arange(count),
        label=list(division.labels),
        start=division.starts,
        middle=times / np.maximum(tokens, 1) if division.question == "time" else None,
        documents=np.bincount(parts, minlength=count),
        tokens=tokens.astype(np.int64),
        clusters=np.bincount(parts[firsts], minlength=count) if texts.design.cluster else None,
    )


def quoted_rows(texts: Texts, told: Sequence[tuple[int, int, Row]]) -> Iterator[Row]:
    """Each row with the sentence at its place, where a term of this span begins."""
    first = 0
    for source in texts.metadata.corpora:
        own = [each for each in told if 0 <= each[0] - first < source.tokens]
        places, spans = np.array([each[:2] for each in own], np.int64).reshape(-1, 2).T
        corpus, places = source.folder.load(), places - first
        first += source.tokens
        quoted, documents = (
            quotations(source.folder, corpus, places, spans),
            documents_at(corpus, places),
        )
        for (*_, row), (before, word, after), document in zip(own, quoted, documents, strict=True):
            where = {"corpus_id": source.corpus_id, "document": int(document) + 1}
            yield row | where | {"text_before": before, "as_written": word, "text_after": after}
