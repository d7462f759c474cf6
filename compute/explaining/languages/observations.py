"""A study's languages as the rows of a regression."""

import numpy as np
import pyarrow as pa

from wordstab.db import Row, Session
from wordstab.db.ensembles import require_measured, require_study
from wordstab.errors import InputError
from wordstab.showing.messages import log, named

# A full Bible has four times the verses of a New Testament.
_MAX_SIZE_RATIO = 2.5


def observations(
    session: Session, studies: list[str], k: int, best_translation: bool
) -> tuple[list[Row], list[Row]]:
    """The languages, and a row for each of their WALS values that a feature stands for.

    Languages that share a WALS entry are one row, or each would give the other away.
    """
    for study in studies:
        _check_study(session, study, k)
    entries = session.rows("languages/scores", studies=studies, k=k, best=best_translation)
    codes = pa.array([entry["wals_code"] for entry in entries], pa.string())
    cells = session.rows("languages/design", entries=pa.table({"wals_code": codes}))
    entries = [entry for entry in entries if entry["is_described"]]
    if not cells:
        counts = session.rows("languages/counts", studies=studies)[0]
        raise InputError(
            f"{studies[0]!r} has too few languages: {counts['languages']} in all, "
            f"{counts['matched']} in WALS, {len(entries)} with a quarter of its features. The "
            "regression needs a feature with two values that five languages each hold, so at least "
            "10; add languages, or see corpus_languages for those unmatched."
        )
    if np.ptp([entry["score"] for entry in entries]) < 1e-12:
        raise InputError(
            f"Every language of {studies[0]!r} has the same stability; nothing to fit."
        )
    return entries, cells


def _check_study(session: Session, study: str, k: int) -> None:
    trained = [each for each in require_study(session, study) if each.language]
    compared = session.rows("languages/compared", study=study)
    members = [each for each in trained if each.name in {row["ensemble"] for row in compared}]
    for member in members:
        if len(member.runs) < 2:
            require_measured(session, member.name)
        if k not in member.ks:
            raise InputError(
                f"{member.name!r} is measured at k = {', '.join(map(str, member.ks))}; "
                f"choose one with --k, or repeat its `wordstab train` command with --k {k}."
            )
    if left_out := [each.name for each in trained if each not in members]:
        log.info(
            "The languages of %r are compared under one setup (%s), which leaves out %s.",
            *(study, compared[0]["setup"], named(left_out)),
        )
    sizes = [each.corpus.sentences for each in members if each.corpus and each.vary != "sample"]
    if sizes and max(sizes) > _MAX_SIZE_RATIO * min(sizes):
        raise InputError(
            f"The corpora of {study!r} have from {min(sizes):,} to {max(sizes):,} sentences, which "
            "would pass for an effect of language. Make a study of corpora of like size, such as "
            "New Testaments alone, or train one with --vary sample and one --sample-size."
        )
