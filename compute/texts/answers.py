"""Reading a stored contrast or timeline back, as the Python API returns it."""

from dataclasses import dataclass

from wordstab.compute.texts.answer_sections import by_sure_size, words_view
from wordstab.compute.texts.question import Question
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.corpora import require_corpus
from wordstab.showing.messages import log, named
from wordstab.showing.reports import Report
from wordstab.showing.significance import is_significant
from wordstab.values.word_lists import Words, look_up

_DETAILED_WORDS = 5


@dataclass(frozen=True)
class Answer(Report):
    corpus: str
    covariate: str
    within_columns: list[str]
    cluster_column: str | None
    encoder: str | None
    is_listed: bool
    min_count: int
    documents: int
    documents_left_out: int
    clusters: int | None
    shuffles: int
    tested_words: int
    changed_words: int
    median_detectable_change: float | None
    measure: str
    shared_change: float | None
    design: str
    choices: list[str]
    warnings: list[str]
    caveats: list[str]
    rows: list[Row]  # the flagged words and then the others, each by what is sure of its size
    shown: list[Row]  # the rows of the words in `show`, which the fields below are of
    sentences: list[Row]


def answer(
    asked: Question, show: Words | None, top: int | None, db: DatabasePath, **extras: str
) -> Row:
    """The fields of an `Answer`. Each of the `extras` is a field, and the view that fills it."""
    kind, this = asked.kind, {asked.kind: asked.name}
    with results.current(Database(db), asked) as (session, _):
        summary = session.select(f"{kind}_summary", **this)[0]
        rows = by_sure_size(session.select(words_view(kind, summary), **this))
        for choice in summary["choices"]:
            log.info("%s", choice)
        for warning in summary["warnings"]:
            log.warning("%s", warning)
        language = require_corpus(session, asked.corpus).language
        shown = _shown(rows, show, summary["is_listed"], language)
        of_shown = this | {"word": [row["word"] for row in shown]}
        found = {
            "sentences": session.select(f"{kind}_sentences", "word", "place", "rank", **of_shown)
        }
        for name, view in extras.items():
            if "word" in session.column_types(view):
                found[name] = session.select(view, "word", *_order(view), **of_shown)
            else:
                found[name] = session.select(view, "place", **this)
    return summary | found | {"rows": rows[:top], "shown": shown}


def _order(view: str) -> list[str]:
    return {"timeline_groups": ["rank"], "timeline_group_points": ["side", "place"]}.get(
        view, ["place"]
    )


def _shown(rows: list[Row], show: Words | None, is_listed: bool, language: str | None) -> list[Row]:
    """By default the listed words, or else the content word that changed most."""
    tested = {row["word"]: row for row in rows if row["q_value"] is not None}
    if show is None and is_listed:
        return list(tested.values())[:_DETAILED_WORDS]
    if show is None:
        return [row for row in rows if row["is_content"] and is_significant(row["q_value"])][:1]
    found, missing = look_up(show, tested, language)
    if missing:
        log.warning("Not tested: %s; try --words, with a lower --min-count.", named(missing))
    return [tested[word] for word in found]
