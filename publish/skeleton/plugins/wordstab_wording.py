"""How the site writes numbers and names: the filters of its templates."""

# mypy: allow-untyped-decorators
import json
import math
import re
import runpy
import shlex
from pathlib import Path
from typing import Any

from datasette import hookimpl
from markupsafe import Markup

PARTS_OF_SPEECH = {
    "ADJ": "adjective",
    "ADP": "adposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "numeral",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "proper noun",
    "PUNCT": "punctuation",
    "SCONJ": "subordinator",
    "SYM": "symbol",
    "VERB": "verb",
    "X": "other",
}
_FEATURES = {
    "pos": "part of speech",
    "pos_count": "parts of speech",
    "secondary_pos": "second part of speech",
    "nearest_similarity": "nearest cosine",
    "norm": "vector length",
    "entropy": "variety of contexts",
    "is_stopword": "stopword",
    "dim": "dimensions",
    "min_count": "minimum count",
}
_ALGORITHMS = {
    "skipgram": "skip-gram",
    "cbow": "CBOW",
    "fasttext": "fastText",
    "glove": "GloVe",
    "ppmi": "PPMI",
}
_COUNTED = {"dim": "dimension", "epochs": "epoch"}
_SETTINGS = {"min count": "minimum count {}", "vary": "runs vary by {}"}
_DIRECTION_MARKS = re.compile(r"[\u202a-\u202e\u2066-\u2069]")


def setup_name(setup: str) -> str:
    """A setup as a reader would say it: `cbow, dim 300` is "CBOW, 300 dimensions"."""

    def said(part: str) -> str:
        if part == "epochs auto":
            return "epochs to suit the text"
        name, _, value = part.rpartition(" ")
        if name in _COUNTED:
            return counted(int(value), _COUNTED[name])
        return _SETTINGS[name].format(value) if name in _SETTINGS else _ALGORITHMS.get(part, part)

    return ", ".join(map(said, setup.split(", ")))


def feature_name(feature: str) -> str:
    """A model's column as a reader would say it: `pos=NOUN` is "noun"."""
    name, _, level = feature.partition("=")
    plain = _FEATURES.get(name, name.replace("_", " "))
    if name == "pos" and level in PARTS_OF_SPEECH:
        return PARTS_OF_SPEECH[level]
    return f"{plain}: {PARTS_OF_SPEECH.get(level, level)}" if level else plain


def percent(share: float | None, digits: int = 0) -> str:
    return "\N{EN DASH}" if share is None else f"{share:.{digits}%}"


def number(value: float | None, digits: int = 0) -> str:
    return "\N{EN DASH}" if value is None else typeset(f"{value:z,.{digits}f}")


def typeset(text: str) -> str:
    """With a true minus before a negative number."""
    return re.sub(r"(?<!\S)-(?=\d)", "\N{MINUS SIGN}", text)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: list[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def without_remedy(warning: str) -> str:
    """Flags are of no use to a reader: neither one that would fix it, nor their ways of saying."""
    warning = re.sub(r"(same [^.]*?\w):([\d.]*\d)", r"\1 in steps of \2", warning)
    warning = re.sub(r"at --min-count (\d+)", r"with \1 needed", warning)
    clauses = re.fullmatch(r"(.+)[;.] (.+)", warning)
    return f"{clauses[1]}." if clauses and " --" in f" {clauses[2]}" else warning


def correlation_interval(spearman: float, pairs: int) -> tuple[float, float]:
    """The 95% interval of a rank correlation, by Bonett and Wright's standard error."""
    if pairs <= 3 or abs(spearman) >= 1:
        return -1, 1
    middle, reach = math.atanh(spearman), 1.96 * math.sqrt((1 + spearman**2 / 2) / (pairs - 3))
    return math.tanh(middle - reach), math.tanh(middle + reach)


def marked(sentence: str, marks: str) -> Markup:
    """The sentence, highlighted from each start to each end in the JSON array `marks`."""
    html, place = Markup(), 0
    for start, end in json.loads(marks):
        html += Markup("{}<mark>{}</mark>").format(sentence[place:start], sentence[start:end])
        place = end
    return html + sentence[place:]


def without_direction_marks(value: Any) -> Any:
    """They are shown by their numbers, since one could turn the rest of the line around."""
    if not isinstance(value, str) or not _DIRECTION_MARKS.search(value):
        return value
    return type(value)(_DIRECTION_MARKS.sub(lambda mark: ascii(mark[0])[1:-1], str(value)))


def _shared(module: str) -> dict[str, Any]:
    """A module of wordstab's own, which `publish` puts beside this one."""
    return runpy.run_path(str(Path(__file__).with_name(f"wordstab_{module}.py")))


@hookimpl
def prepare_connection(conn: Any) -> None:
    is_significant = _shared("significance")["is_significant"]
    conn.create_function("is_significant", 1, is_significant, deterministic=True)


@hookimpl
def prepare_jinja2_environment(env: Any) -> None:
    filters = (setup_name, feature_name, percent, number, counted, listed, marked, typeset)
    env.filters.update({each.__name__: each for each in filters})
    env.filters.update(from_json=json.loads, shell_word=shlex.quote)
    env.filters.update(correlation_interval=correlation_interval, without_remedy=without_remedy)
    sentences, significance = _shared("sentences"), _shared("significance")
    env.globals.update(parts_of_speech=PARTS_OF_SPEECH, sentences=sentences)
    env.globals.update(share_interval=significance["share_interval"])
    env.tests.update(significant=significance["is_significant"])
    env.finalize = without_direction_marks
