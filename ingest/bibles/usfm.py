"""Bibles in USFM, through the reference parser of the USFM Technical Committee."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from wordstab.ingest.bibles.markup import read_markup
from wordstab.ingest.bibles.verses import Translation
from wordstab.ingest.corpora.formats.xml_parsing import Close, Markup, Open
from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.streams import FileError

_BEFORE_BOOK = re.compile(r"^(?=\\id\s)", re.MULTILINE)


def read_usfm(text: Text) -> Translation:
    from usfmtc import USX  # type: ignore[import-untyped]

    translation = Translation("usfm")
    # The parser takes a no-break space for a part of the verse's number, and loses the verse.
    whole = "".join(text.lines()).replace("\N{NO-BREAK SPACE}", " ")
    for book in filter(str.strip, _BEFORE_BOOK.split(whole)):
        try:
            markup = list(_markup(USX.fromUsfm(io.StringIO(book)).getroot()))
        except Exception as error:  # the parser has no error type of its own for bad input
            raise FileError(
                text.location, f"is not valid USFM ({error!r:.100}); mend it"
            ) from error
        translation.verses += read_markup(markup, text.location).verses
    return translation


def _markup(element: Element) -> Iterator[Markup]:
    """The parser gives a tree in USX, the XML form of USFM."""
    yield Open(element.tag, element.attrib)
    yield element.text or ""
    for child in element:
        yield from _markup(child)
        yield child.tail or ""
    yield Close(element.tag)
