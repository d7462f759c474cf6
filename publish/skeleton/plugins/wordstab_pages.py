"""The Datasette plugin that shows the site's pages. It runs where wordstab is not installed.

A page is a template that asks for saved queries by name, so each part can link to its own SQL.
"""

# mypy: allow-untyped-decorators
import json
import re
import shlex
import sqlite3
import unicodedata
from collections.abc import Awaitable, Callable, Generator
from itertools import cycle
from typing import Any
from urllib.parse import urlencode

from datasette import Forbidden, NotFound, Response, hookimpl
from markupsafe import Markup

DATABASE = "wordstab"
PLUGIN = "wordstab"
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
}
PAGES = (
    "word", "search", "ensemble", "ensembles", "study", "studies", "comparison", "comparisons",
    "languages", "encoder", "encoders", "data",
)  # fmt: skip
_WORD_COLUMNS = ("word", "neighbor")
_ENSEMBLE_COLUMNS = ("ensemble", "ensemble_a", "ensemble_b")
# Counting or faceting all rows of these views would unpack every list of neighbours.
_UNCOUNTED = re.compile(rf"/{DATABASE}/(consensus_)?neighbors(\.\w+)?$")


def folded(word: str) -> str:
    """A word as search compares it: without case or accents. Other scripts' vowel signs stay."""
    plain = unicodedata.normalize("NFKD", word.casefold().replace("’", "'"))
    return re.sub("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]", "", plain)


def feature_name(feature: str) -> str:
    """A model's column as a reader would say it: `pos=NOUN` is "noun"."""
    name, _, level = feature.partition("=")
    plain = _FEATURES.get(name, name.replace("_", " "))
    if name == "pos" and level in PARTS_OF_SPEECH:
        return PARTS_OF_SPEECH[level]
    return f"{plain}: {PARTS_OF_SPEECH.get(level, level)}" if level else plain


def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else f"{share:.{digits}%}"


def number(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{round(value, digits) + 0:,.{digits}f}".replace("-", "−")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def marked(sentence: str, word: str) -> Markup:
    """The sentence with the word highlighted; also inside a run of letters, as Chinese needs."""
    pattern = re.escape(word).replace("'", "['’]")
    pieces = re.split(rf"(?<!\w)({pattern})(?!\w)", sentence, flags=re.IGNORECASE)
    if len(pieces) == 1:
        pieces = re.split(f"({pattern})", sentence, flags=re.IGNORECASE)
    forms = cycle([Markup("{}"), Markup("<mark>{}</mark>")])
    return Markup().join(form.format(piece) for form, piece in zip(forms, pieces, strict=False))


def link(datasette: Any, page: str, /, **arguments: Any) -> str:
    """Names go in the query string, where `..`, `a/b` and `%` are text like any other."""
    given = {name: value for name, value in arguments.items() if value is not None}
    return str(datasette.urls.path(f"/{page}")) + (f"?{urlencode(given)}" if given else "")


class Rows(list[dict[str, Any]]):
    """A saved query's result, which knows where to see its SQL."""

    name: str
    arguments: dict[str, Any]


class Page:
    """What a template may ask for while it is rendered."""

    def __init__(self, datasette: Any) -> None:
        self._datasette = datasette
        self.queries = datasette.metadata("databases")[DATABASE]["queries"]
        self.status = 200
        self.location: str | None = None

    async def query(self, name: str, /, **arguments: Any) -> Rows:
        result = await self._datasette.execute(DATABASE, self.queries[name]["sql"], arguments)
        rows = Rows(map(dict, result.rows))
        rows.name, rows.arguments = name, arguments
        return rows

    async def one(self, name: str, /, **arguments: Any) -> dict[str, Any]:
        """The query's first row. Without one, there is no such page."""
        if rows := await self.query(name, **arguments):
            return rows[0]
        asked = " and ".join(f"“{value}”" for value in arguments.values())
        raise NotFound(f"This site has no {name.partition('-')[0]} {asked}.")

    async def charts(self, *subject: str) -> dict[str, Markup]:
        rows = await self.query("subject-charts", subject="\n".join(subject))
        return {row["chart"]: Markup(row["svg"]) for row in rows}

    def not_found(self) -> str:
        self.status = 404
        return ""

    def redirect(self, location: str) -> str:
        self.location = location
        return ""


async def show_page(datasette: Any, request: Any) -> Any:
    wanted = [("view-database", DATABASE), "view-instance"]
    if not (await datasette.check_visibility(request.actor, permissions=wanted))[0]:
        raise Forbidden("You may not view this site.")
    page, name = Page(datasette), request.url_vars["page"] or "home"
    context = {"page": page, "page_name": name, "args": request.args}
    html = await datasette.render_template(f"{name}.html", context, request=request)
    if page.location:
        return Response.redirect(page.location)
    return Response.html(html, status=page.status)


@hookimpl
def register_routes() -> list[tuple[str, Any]]:
    return [(rf"^/(?P<page>{'|'.join(PAGES)}|)$", show_page)]


@hookimpl(wrapper=True)
def handle_exception(
    datasette: Any, request: Any, exception: Exception
) -> Generator[None, list[Any], list[Any]]:
    """Answer a wrong address alone. Datasette's handler spends seconds on printing a traceback."""

    async def not_found() -> Any:
        context = {"page_name": "error", "status": 404, "error": str(exception)}
        html = await datasette.render_template("error.html", context, request=request)
        return Response.html(html, status=404)

    handlers = yield
    is_page = isinstance(exception, NotFound) and not request.path.endswith(".json")
    return [not_found] if is_page else handlers


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    conn.create_function("fold", 1, lambda word: folded(str(word)), deterministic=True)


@hookimpl
def prepare_jinja2_environment(env: Any, datasette: Any) -> None:
    env.trim_blocks = env.lstrip_blocks = True
    env.filters.update(percent=percent, number=number, counted=counted, from_json=json.loads)
    env.filters.update(feature_name=feature_name, marked=marked, shell_word=shlex.quote)
    env.globals.update(
        link=lambda page, /, **arguments: link(datasette, page, **arguments),
        site=datasette.metadata() | datasette.plugin_config(PLUGIN),
        setting=datasette.setting,
        parts_of_speech=PARTS_OF_SPEECH,
        relations=datasette.metadata("databases")[DATABASE]["tables"],
    )


@hookimpl
def extra_template_vars(datasette: Any, view_name: str | None) -> dict[str, Any]:
    return {"page": Page(datasette)} if view_name == "table" else {}


@hookimpl
def render_cell(row: sqlite3.Row, value: Any, column: str, datasette: Any) -> Any:
    """In Datasette's own tables: short numbers, and words and names as links."""

    def anchor(text: str, page: str, **arguments: Any) -> Markup:
        address = link(datasette, page, **arguments)
        return Markup('<a href="{}"><bdi>{}</bdi></a>').format(address, text)

    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    if not isinstance(value, str):
        return None
    if column in _WORD_COLUMNS:
        ensemble = next((row[name] for name in _ENSEMBLE_COLUMNS if name in row.keys()), None)  # noqa: SIM118
        return anchor(value, "word", ensemble=ensemble, word=value)
    if column in _ENSEMBLE_COLUMNS:
        return anchor(value, "ensemble", ensemble=value)
    return anchor(value, "study", study=value) if column == "study" else None


@hookimpl
def asgi_wrapper(datasette: Any) -> Callable[[Any], Any]:
    """Steer clear of what is slow in Datasette: its own list of tables, and counting a view."""

    def wrap(app: Any) -> Callable[..., Awaitable[None]]:
        async def steered(scope: dict[str, Any], receive: Any, send: Any) -> None:
            path, query = scope.get("path", ""), scope.get("query_string", b"")
            is_one_word = re.search(rb"(^|&)(word(__exact)?=[^&]|_nocount=)", query)
            if _UNCOUNTED.search(path) and not is_one_word:
                scope = scope | {"query_string": (query + b"&_nocount=1&_nofacet=1").lstrip(b"&")}
            if path in (f"/{DATABASE}", link(datasette, DATABASE)) and not query:
                await Response.redirect(link(datasette, "data")).asgi_send(send)
            else:
                await app(scope, receive, send)

        return steered

    return wrap
