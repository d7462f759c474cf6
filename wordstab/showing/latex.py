"""Blocks as a LaTeX document that needs only the packages which every installation has."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from wordstab.showing import blocks
from wordstab.showing.blocks import Block, DocumentBlock, Grid, Text, one_line, plain
from wordstab.showing.messages import log

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=22mm]{geometry}
\usepackage{array,booktabs,graphicx,iftex,longtable}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
%s\else
  \usepackage{fontspec} %% \setmainfont{...} chooses a font with other scripts.
\fi
\AtBeginDocument{\setlength{\LTcapwidth}{\linewidth}}
\setlength{\tabcolsep}{4pt}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\sloppy
\begin{document}"""
# pdfLaTeX stops at a character that it does not know, so such a one is shown by its number.
_STAND_IN = (
    r"  \ifcsname u8:\detokenize{%s}\endcsname\else\DeclareUnicodeCharacter{%04X}{[U+%04X]}\fi"
)
_LAST_LATIN = 0x17F

_SPECIAL = {each: f"\\{each}" for each in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    # After \\ or \item, these would be read as part of the command.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}
_PAIRED = re.compile(r"([-,])(?=\1)")  # which the fonts would join into a dash or a quote
_LONG_WORD = 20
_LINE = 116  # characters across a table in small type
_SHORT_HEADING = 12
_GAP = 2  # between its columns


def escaped(text: Text, *, may_break: bool = True) -> str:
    def of_word(word: str) -> str:
        glue = r"\allowbreak{}" if may_break and len(word) > _LONG_WORD else ""
        parts = re.findall(r".{1,10}(?<=[-/_.])|.{1,10}", word) if glue else [word]
        return glue.join("".join(_SPECIAL.get(each, each) for each in part) for part in parts)

    words = unicodedata.normalize("NFC", one_line(plain(text))).split(" ")
    return _PAIRED.sub(r"\1\\/", " ".join(map(of_word, words)))


def write(described: Iterable[Block]) -> str:
    body = "\n\n".join(map(_written, blocks.as_document(described)))
    unusual = sorted({each for each in body if not each.isascii()})
    if letters := [each for each in unusual if each.isalpha() and ord(each) > _LAST_LATIN]:
        log.warning(
            "pdflatex will show letters such as %r by their numbers; use lualatex or xelatex, "
            "and name a font that has them with \\setmainfont.",
            "".join(letters[:5]),
        )
    stand_ins = "".join(_STAND_IN % (each, ord(each), ord(each)) + "\n" for each in unusual)
    return f"{_PREAMBLE % stand_ins}\n\n{body}\n\n\\end{{document}}\n"


def _written(block: DocumentBlock) -> str:
    match block:
        case blocks.Heading(text, 0):
            return f"\\begin{{center}}\\LARGE {escaped(text)}\\end{{center}}"
        case blocks.Heading(text, level):
            return f"\\{'sub' * (level - 1)}section*{{{escaped(text)}}}"
        case blocks.Paragraph(text):
            return escaped(text)
        case blocks.Items(texts):
            return _environment("itemize", [f"\\item {escaped(text)}" for text in texts])
        case blocks.Listing(lines):
            typed = [escaped(it, may_break=False).replace("  ", r" \ ") + r"\par" for it in lines]
            return _environment("flushleft", [r"\footnotesize\ttfamily", *typed])
        case blocks.Picture(path, caption):
            # No float, of which LaTeX can hold back only so many.
            lines = [
                r"\centering\expandafter\def\csname @captype\endcsname{figure}",
                rf"\includegraphics[width=.65\linewidth,height=.8\textheight,keepaspectratio]{{{path}}}",
                f"\\caption{{{escaped(caption)}}}",
            ]
            return _environment("minipage", lines, r"{\linewidth}") + r"\bigskip"
        case blocks.Grid():
            return _table(block)


def _environment(name: str, lines: Sequence[str], arguments: str = "") -> str:
    return "\n".join([f"\\begin{{{name}}}{arguments}", *lines, f"\\end{{{name}}}"])


def _table(grid: Grid) -> str:
    def line(cells: Sequence[Text]) -> str:
        shown = [
            re.sub(r"-(?=[0-9])", "$-$", escaped(cell)) if is_number else escaped(cell)
            for cell, is_number in zip(cells, grid.are_numbers, strict=True)
        ]
        return " & ".join(shown) + r" \\"

    columns = "".join(
        rf">{{\ragged{'left' if is_number else 'right'}\arraybackslash}}p{{{width:.3f}\linewidth}}"
        for is_number, width in zip(grid.are_numbers, _widths(grid), strict=True)
    )
    head = [r"\toprule", line(grid.headings), r"\midrule"]
    lines = [
        rf"\caption{{{escaped(grid.caption)}}} \\",
        *head,
        r"\endfirsthead",
        *head,
        r"\endhead",
        *map(line, grid.rows),
        r"\bottomrule",
    ]
    return "{\\footnotesize\n" + _environment("longtable", lines, f"{{@{{}}{columns}@{{}}}}") + "}"


def _widths(grid: Grid) -> list[float]:
    """As shares of the line. The widest columns wrap until the table fits."""
    headings = [
        max(it.split(), key=len) if len(it) > _SHORT_HEADING else it for it in grid.headings
    ]
    columns = zip(headings, *grid.rows, strict=True)
    widths = [1 + max(len(plain(cell)) for cell in column) for column in columns]
    room = _LINE - _GAP * (len(widths) - 1)
    cap = max(cap for cap in range(1, _LINE) if sum(min(it, cap) for it in widths) <= room)
    return [min(width, cap) / _LINE for width in widths]
