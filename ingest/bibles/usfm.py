"""Bibles in USFM, through the reference parser of the USFM Technical Committee."""

import io
import re

from wordstab.ingest.bibles.markup import read_markup
from wordstab.ingest.bibles.verses import Translation
from wordstab.ingest.corpora.formats.xml_parsing import as_events
from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.streams import FileError

_BEFORE_BOOK = re.compile(r"^(?=\\id\s)", re.MULTILINE)


def read_usfm(text: Text) -> Translation:
    from usfmtc import USX  # type: ignore[import-untyped]

    translation = Translation("usfm")
    # The parser takes a no-break space for a part of the verse's number, and loses the verse.
    whole = "".join(text.lines()).replace("\N{NO-BREAK SPACE}", " ")
    for book in filter(str.strip, _BEFORE_BOOK.split(whole)):
        try:  # it gives a tree in USX, the XML form of USFM
            markup = list(as_events(USX.fromUsfm(io.StringIO(book)).getroot()))
        except Exception as error:  # the parser has no error type of its own for bad input
            raise FileError(
                text.location, f"is not valid USFM ({error!r:.100}); mend it"
            ) from error
        translation.verses += read_markup(markup, text.location).verses
    return translation
