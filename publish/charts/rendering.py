"""A chart as the bytes of a file."""

import io
import logging
import warnings

import matplotlib.style
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from wordstab.publish.charts.interface import Chart, Data
from wordstab.publish.charts.style import SETTINGS

log = logging.getLogger(__name__)

# Without dates, so that the same data gives the same file.
FORMATS: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "png": {},
    "pdf": {"CreationDate": None},
}


def render(chart: Chart, data: Data, format: str) -> bytes:
    file = io.BytesIO()
    # The first style undoes the user's matplotlibrc, which might send words through TeX.
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = chart.draw(data)
        if format != "svg":  # whose reader supplies the fonts
            _add_fonts(figure)
        figure.savefig(file, format=format, metadata=FORMATS[format], transparent=format == "svg")
    return file.getvalue()


def _add_fonts(figure: Figure) -> None:
    """Fall back on installed fonts for the scripts that matplotlib's own lacks."""
    texts = figure.findobj(Text)
    missing = {ord(each) for text in texts for each in text.get_text() if not each.isspace()}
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
    for text in texts:
        text.set_fontfamily(families)
    if missing:
        lacking = "".join(map(chr, sorted(missing)[:10]))
        log.warning("No installed font has %r; install one, or write an .svg file.", lacking)
