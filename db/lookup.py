"""One word of one ensemble."""

from dataclasses import dataclass
from typing import Annotated

from wordstab.db.corpora import require_corpus
from wordstab.db.database import Database, DatabasePath
from wordstab.db.ensembles import require_measured
from wordstab.db.examples import MAX_EXAMPLES, example_sentences, places_in_a_row
from wordstab.db.names import names_of
from wordstab.db.records import Corpus, Ensemble
from wordstab.db.session import Row, Session, from_row
from wordstab.db.word_section import describe
from wordstab.errors import InputError, NotFoundError, WordstabError
from wordstab.options.annotations import Range
from wordstab.options.depths import headline_k
from wordstab.showing.reports import Report
from wordstab.values.spelling import PHRASE_JOINER, as_stored, lowercase, spellings, words_in


@dataclass(frozen=True)
class WordReport(Report):
    describe = describe

    ensemble: str
    word: str
    k: int
    runs: int
    vary: str | None
    stability: float
    std_error: float | None
    frequency: int | None
    pos: str | None
    # Rows of consensus_neighbors: the citable ones first, and then the best supported.
    neighbors: list[Row]
    # Rows of document and sentence, from all through the corpus.
    examples: list[Row]
    caveat: str | None


def word(
    ensemble: str,
    word: str,
    *,
    k: int | None = None,
    sentences: Annotated[int, Range(0, MAX_EXAMPLES)] = 3,
    db: DatabasePath = None,
) -> WordReport:
    """Show a word's stability, and which of its neighbours hold.

    Args:
        ensemble: The name of an ensemble.
        word: The word, or the id of an imported vector.
        k: How many neighbours to compare. By default, 10.
        sentences: How many sentences to quote from the corpus.

    Example:
        >>> found = wordstab.word("speeches", "liberty")
        >>> to_cite = [row["neighbor"] for row in found.neighbors if row["is_citable"]]
    """
    with Database(db).read() as session:
        try:
            stored = require_measured(session, ensemble)
        except NotFoundError:
            if word not in names_of(session, "ensemble"):
                raise
            raise NotFoundError(
                f"There is no ensemble {ensemble!r}; give {word!r} before the word."
            ) from None
        k = checked_k(stored, k)
        word = require_word(session, stored, word)
        asked = {"ensemble": ensemble, "word": word, "k": k}
        score = (
            session.find("stabilities", **asked)
            or session.rows("report/word_stability", **asked)[0]
        )
        features = session.find("word_features", corpus=stored.recipe.corpus, word=word) or {}
        runs = len(stored.runs)
        neighbors = session.rows(
            "report/word_neighbors", runs=runs, corpus_id=stored.corpus_id, **asked
        )
        examples = example_sentences(session, stored.corpus, word, sentences)
        own = session.select("ensembles", ensemble=ensemble)[0] | score | asked
    own |= {"frequency": features.get("frequency"), "pos": features.get("pos"), "vary": stored.vary}
    return from_row(WordReport, own, runs=runs, neighbors=neighbors, examples=examples)


def checked_k(ensemble: Ensemble, k: int | None) -> int:
    if k is not None and not 1 <= k <= ensemble.depth:
        raise InputError(
            f"{ensemble.name!r} stores {ensemble.depth} neighbours a word; "
            "give --k from 1 to that, or repeat its command with a larger --depth."
        )
    return k or headline_k(ensemble.ks)


def require_word(session: Session, ensemble: Ensemble, typed: str) -> str:
    """The word as every run spells it, or an error that gives the reason and near spellings."""
    ensemble_id, runs = ensemble.ensemble_id, len(ensemble.runs)
    min_count = ensemble.recipe.settings.get("min_count")
    typed = str(typed).encode(errors="replace").decode()
    normalized = as_stored(typed)
    # Imported ids may differ in case alone.
    for spelling in (
        spellings(typed, ensemble.language) if min_count else dict.fromkeys((typed, normalized))
    ):
        having = session.value("report/word_runs", ensemble_id=ensemble_id, word=spelling)
        if having == runs:
            return spelling
    near = session.rows(
        "report/near_spellings", ensemble_id=ensemble_id, runs=runs, word=normalized[:200]
    )
    features = (
        session.find("word_features", corpus=ensemble.recipe.corpus, word=spelling)
        for spelling in spellings(typed, ensemble.language)
        if spelling == normalized or PHRASE_JOINER in spelling
    )
    seen = next(filter(None, features), None)
    if having:
        reason = f"only {having} of the {runs} runs have it"
    elif seen and min_count:
        times = "once" if seen["frequency"] == 1 else f"{seen['frequency']:,} times"
        reason = f"it is too rare (it occurs {times}, and --min-count is {min_count})"
    elif min_count and len(words_in(normalized)) > 1 and ensemble.recipe.corpus:
        reason = _about_phrase(require_corpus(session, ensemble.recipe.corpus), normalized)
        near = [row for row in near if PHRASE_JOINER in row["word"]]
    elif near and near[0]["is_variant"]:
        reason = "it is stored in another case or with other accents"
    else:
        reason = (
            "it does not occur in the corpus" if min_count else _why_not_imported(ensemble, typed)
        )
    hint = f" Did you mean {', '.join(repr(row['word']) for row in near)}?" if near else ""
    raise NotFoundError(f"{typed!r} is not a word of {ensemble.name!r}: {reason}.{hint}")


def _why_not_imported(ensemble: Ensemble, word: str) -> str:
    first = ensemble.runs[0]
    if first.path.exists() and word in first.space().words:
        return "it shares its vector with several other words, and only the first of them counts"
    return "no run has it"


def _about_phrase(corpus: Corpus, phrase: str) -> str:
    words = words_in(phrase)
    size = f"it is {'two' if len(words) == 2 else len(words)} words"
    remedy = "to make them one, list them in a file and ingest the corpus with --phrases FILE"
    try:
        text = corpus.folder.load()
    except WordstabError:  # the text is not beside the database
        return f"{size}; {remedy}"
    lower = words_in(lowercase(phrase, corpus.language))
    times = len(places_in_a_row(text, words)) or len(places_in_a_row(text, lower))
    if not times:
        return f"{size}, which never stand together in the corpus"
    return f"{size}, which stand together {'once' if times == 1 else f'{times:,} times'}; {remedy}"
