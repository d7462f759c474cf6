"""Every writer shows the same blocks, and keeps a user's text from turning the page around."""

import pytest
from markupsafe import Markup

from wordstab.publish.skeleton.plugins.wordstab_wording import without_direction_marks
from wordstab.showing import blocks, latex, markdown, notebook, terminal

WORD = "abc\u202edef"
WRITERS = {
    "terminal": lambda described: "\n".join(terminal.lines(described)),
    "notebook": notebook.write,
    "markdown": markdown.write,
    "latex": latex.write,
}


@pytest.mark.parametrize("writer", WRITERS)
def test_direction_marks_are_shown_by_their_numbers(writer):
    described = [
        WORD,
        blocks.Heading(WORD),
        blocks.Items([("An id: ", blocks.Code(WORD))]),
        blocks.Grid(WORD, [WORD], [False], [[WORD]]),
        blocks.Quotation(WORD, WORD, WORD, WORD),
        blocks.Caveats([WORD]),
    ]
    written = WRITERS[writer](described)
    assert "\u202e" not in written and written.replace(r"\allowbreak{}", "").count("u202e") >= 10


def test_the_site_shows_them_so_too():
    shown = without_direction_marks(Markup("<b>{}</b>").format(WORD))
    assert (type(shown), shown) == (Markup, "<b>abc\\u202edef</b>")


@pytest.mark.parametrize("writer", WRITERS)
def test_only_a_terminal_says_what_to_do_next(writer):
    written = WRITERS[writer](["Found.", blocks.Next(["word", "my name"])])
    assert "Found." in written
    assert ("wordstab word 'my name'" in written) == (writer == "terminal")
