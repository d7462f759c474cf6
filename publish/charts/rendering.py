"""A chart as the bytes of a file."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from wordstab.publish.charts.interface import Chart, Data
from wordstab.publish.charts.style import SETTINGS
from wordstab.showing.messages import log

# Without dates, so that the same data gives the same file.
FORMATS: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "png": {},
    "pdf": {"CreationDate": None},
}


def render(chart: Chart, data: Data, format: str) -> bytes:
    return saved(drawn(chart, data), format)


def drawn(chart: Chart, data: Data) -> Figure:
    with _own_style():
        return chart.draw(data)


def saved(figure: Figure, format: str, **options: Any) -> bytes:
    file = io.BytesIO()
    options = {"metadata": FORMATS[format], "transparent": format == "svg", **options}
    # The reader of an SVG file supplies the fonts.
    with _own_style(), nullcontext() if format == "svg" else _added_fonts(figure):
        figure.savefig(file, format=format, **options)
    return file.getvalue()


@contextmanager
def _own_style() -> Iterator[None]:
    # The first style undoes the user's matplotlibrc, which might send words through TeX.
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


@contextmanager
def _added_fonts(figure: Figure) -> Iterator[None]:
    """Fall back on installed fonts for the scripts that a text's own font lacks."""
    own = {text: list(text.get_fontfamily()) for text in figure.findobj(Text)}
    fallbacks = _fonts_for("".join(text.get_text() for text in own))
    for text, families in own.items():
        text.set_fontfamily([*families, *fallbacks])
    try:
        yield
    finally:
        for text, families in own.items():
            text.set_fontfamily(families)


def _fonts_for(characters: str) -> list[str]:
    missing = {ord(each) for each in characters if not each.isspace()}
    installed = {font.name for font in font_manager.fontManager.ttflist}
    families = []
    for name in ["DejaVu Sans", *sorted(installed, key=lambda name: ("Sans" not in name, name))]:
        if not missing:
            break
        if "Last Resort" in name:  # has a placeholder for every character
            continue
        font = font_manager.get_font(
            font_manager.findfont(font_manager.FontProperties(family=[name]))
        )
        if found := missing & font.get_charmap().keys():
            families.append(name)
            missing -= found
    if missing:
        lacking = "".join(map(chr, sorted(missing)[:10]))
        log.warning("No installed font has %r; install one, or write an .svg file.", lacking)
    return families
