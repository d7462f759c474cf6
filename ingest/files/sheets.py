"""Excel, Stata, SPSS, Parquet and Feather tables as CSV, so that one reader serves for all."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from wordstab.errors import WordstabError
from wordstab.ingest.files.arrow_records import ARROW, arrow_file_records
from wordstab.ingest.files.fields import cell_of
from wordstab.ingest.files.streams import FileError, Source, WatchedStream
from wordstab.showing.messages import log

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_STATISTICS = {".dta": "read_dta", ".sav": "read_sav", ".zsav": "read_sav"}
R_DATA = re.compile(rb"(RD[XA][23]\n)?X\n\x00\x00\x00[\x02\x03]")

_Rows = Iterable[Sequence[Any]]


def is_sheet(source: Source) -> bool:
    # Many programs name a text file .xls, so that Excel opens it.
    is_workbook = source.suffix in _WORKBOOKS and source.head.startswith((b"PK", b"\xd0\xcf"))
    return is_workbook or source.suffix in _STATISTICS or bool(ARROW.match(source.head))


def as_csv(source: Source) -> Source:
    """Any other kind of file stays as it is."""
    if R_DATA.match(source.head):
        raise FileError(source.location, "is R's own format; save it as CSV with write.csv")
    if not is_sheet(source):
        return source
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    try:
        writer.writerows(map(cell_of, row) for row in _rows(source))
    except WordstabError:
        raise
    except Exception as error:  # the libraries share no class of errors
        reason = f"cannot be read as {source.suffix} ({error!s:.100}); save it as CSV"
        raise FileError(source.location, reason) from error
    stream = WatchedStream(io.BytesIO(text.getvalue().encode()), source.location)
    name = f"{source.name.removesuffix(source.suffix)}.csv"
    return replace(stream.as_source(name), named=source.named, is_converted=True)


def _rows(source: Source) -> _Rows:
    if source.suffix in _WORKBOOKS:
        return _workbook_rows(source)
    if source.suffix in _STATISTICS:
        return _statistics_rows(source)
    records = [record.fields for record in arrow_file_records(source)]
    return [*map(list, records[:1]), *(list(fields.values()) for fields in records)]


def _workbook_rows(source: Source) -> _Rows:
    from python_calamine import CalamineWorkbook

    with source.seekable() as file:
        book = CalamineWorkbook.from_filelike(file)
        sheets = [book.get_sheet_by_name(it, load_merged_cells=False) for it in book.sheet_names]
    sheet = max(sheets, key=lambda each: each.height * each.width)
    if sum(each.height > 0 for each in sheets) > 1:
        log.info("%s: read its largest sheet, %r.", source.location, sheet.name)
    return sheet.to_python()


def _statistics_rows(source: Source) -> _Rows:
    """A code gives its label, and whatever the file declares as missing is empty."""
    import pyreadstat

    with source.seekable() as file:
        read = getattr(pyreadstat, _STATISTICS[source.suffix])
        columns, about = read(file, output_format="dict")
    for name, labels in about.variable_value_labels.items():
        columns[name] = [labels.get(code, code) for code in columns[name]]
    return [list(columns), *zip(*columns.values(), strict=True)]
