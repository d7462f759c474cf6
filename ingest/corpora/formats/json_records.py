"""JSON as a stream of records: an object a line, objects in a row, or arrays of them.

The standard decoder does the parsing. Streaming libraries refuse what real files hold (NaN, half
an emoji, a tab in a string), respell numbers, and cannot limit a record's size.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from wordstab.ingest.corpora.formats.fields import Record
from wordstab.ingest.files.decoding import MAX_LINE_CHARACTERS, PIECE_CHARACTERS, Text
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import find_column

ASSIGNMENT = r"window\.[\w.]+ = "  # before the array, in the archive that Twitter gives its users
_BETWEEN = re.compile(rf"(?:[\s,]|{ASSIGNMENT})*")
_HALF_A_PAIR = re.compile(r"\\u[dD]")
# Numbers stay as they were written.
_decode = json.JSONDecoder(parse_float=str, parse_int=str, strict=False).raw_decode


def json_records(text: Text, text_columns: Collection[str]) -> Iterator[Record]:
    records = _records(text)
    first = list(islice(records, 2))
    if len(first) == 1 and (rows := _rows(first[0].fields, text_columns)):
        return (Record(number, fields) for number, fields in enumerate(rows, 1))
    return chain(first, records)


def _records(text: Text) -> Iterator[Record]:
    pieces = text.pieces()
    buffer, start, line = "", 0, 1
    in_array = has_ended = False

    def fault(problem: str, place: int) -> FileError:
        return FileError(text.location, problem, line + buffer.count("\n", start, place))

    def read_more() -> bool:
        """Double what is held, so that a long record is not parsed over and over."""
        nonlocal buffer, start
        held = [buffer[start:]]
        size = len(held[0])
        if size > MAX_LINE_CHARACTERS:
            reason = f"has a record longer than {MAX_LINE_CHARACTERS:,} characters; split it"
            raise fault(reason, start)
        wanted = min(2 * size + PIECE_CHARACTERS, MAX_LINE_CHARACTERS + 1)
        while size < wanted and (piece := next(pieces, "")):
            held.append(piece)
            size += len(piece)
        buffer, start = "".join(held), 0
        return len(held) > 1

    while True:
        gap = _BETWEEN.match(buffer, start)
        assert gap
        line, start = line + gap[0].count("\n"), gap.end()
        if start == len(buffer):
            if read_more():
                continue
            if in_array:
                raise fault("is cut short (its array has no end); get a whole copy", start)
            return
        if buffer[start] == ("]" if in_array else "["):
            in_array, start = not in_array, start + 1
            continue
        try:
            value, end = _decode(buffer, start)
            if _HALF_A_PAIR.search(buffer, start, end):  # half an emoji, from a text cut short
                value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        except json.JSONDecodeError as error:
            may_go_on = error.msg.startswith("Unterminated") or len(buffer) - error.pos < 12
            if may_go_on and not has_ended:
                has_ended = not read_more()
                continue
            problem = f"is not a JSON object ({error.msg}); mend it, or name another --format"
            raise fault(problem, min(error.pos, len(buffer.rstrip()))) from error
        except RecursionError:
            value = None
        if in_array and buffer[start] == '"':
            value = {"text": value}
        if not isinstance(value, dict):
            raise fault("is not a JSON object; give objects, or name another --format", start)
        yield Record(line, value)
        line, start = line + buffer.count("\n", start, end), end


def _rows(whole: Mapping[str, Any], text_columns: Collection[str]) -> list[dict[str, Any]]:
    """The rows of one object that is a whole table, in the ways that pandas writes one."""
    values = list(whole.values())
    if isinstance(names := whole.get("columns"), list) and isinstance(whole.get("data"), list):
        listed = (row for row in whole["data"] if isinstance(row, list))
        return [dict(zip(map(str, names), row, strict=False)) for row in listed]
    if not values or not all(isinstance(value, dict) for value in values):
        return []
    is_by_column = find_column(list(whole), text_columns) is not None
    if any(value.keys() != values[0].keys() for value in values):
        is_by_row = all(find_column(list(each), text_columns) is not None for each in values)
    elif is_by_column or all(map(str.isdecimal, values[0])):
        return [{column: whole[column][row] for column in whole} for row in values[0]]
    else:
        is_by_row = len(values) > 1
    return [{"id": name} | row for name, row in whole.items()] if is_by_row else []
