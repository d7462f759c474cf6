"""A column of metadata gets the right type and the right missing values."""

import pytest

from wordstab.errors import InputError
from wordstab.values.columns import typed

DAYS = ["2018-01-25", "2020-02-03"]
TIMES = ["2018-01-25 09:30:00", "2020-02-03 21:05:00"]


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("a", ["25/01/2018", "03/02/2020"], DAYS),
        ("a", ["1/25/18", "2/3/20"], DAYS),
        ("a", ["25.1.2018", "3.2.2020"], DAYS),
        ("a", ["2018/1/25", "2020/2/3"], DAYS),
        ("a", ["20180125", "20200203"], DAYS),
        ("a", ["25jan2018", "03feb2020"], DAYS),
        ("a", ["25-Jan-18", "3-Feb-20"], DAYS),
        ("a", ["January 25, 2018 Thursday", "February 3, 2020, Monday, Late Edition"], DAYS),
        ("a", ["25th January 2018", "Feb. 3, 2020"], DAYS),
        ("a", ["25. Januar 2018", "3 février 2020"], DAYS),
        ("a", ["2018年1月25日", "2020年2月3日"], DAYS),
        ("a", ["2018-01-25T00:00:00", "2020-02-03 00:00"], DAYS),
        ("date", ["43125", "43864"], DAYS),
        ("a", ["Thu Jan 25 09:30:00 +0000 2018", "Mon Feb 03 21:05:00 +0000 2020"], TIMES),
        ("a", ["2018-01-25T09:30:00.123Z", "2020-02-03T22:05:00+01:00"], TIMES),
        ("a", ["1/25/2018 9:30 AM", "2/3/2020 9:05 PM"], TIMES),
        ("created_utc", ["1516872600", "1580763900.0"], TIMES),
        ("a", ["1516872600000", "1580763900000"], TIMES),
        ("a", ["201801", "202002"], ["2018-01-01", "2020-02-01"]),
        ("a", ["2018-01", "2011-12"], ["2018-01-01", "2011-12-01"]),
        ("a", ["2018Q2", "Q4 2020"], ["2018-04-01", "2020-10-01"]),
        ("a", ["1850", "1851-03-02"], ["1850-01-01", "1851-03-02"]),
    ],
)
def test_dates_and_times(name, cells, values):
    column = typed(name, cells)
    assert (column.type, column.values) == ("time" if values is TIMES else "date", values)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1850s", "c. 1853", "[1861?]", "1914–18"], [1850, 1853, 1861, 1914]),
        (["200 BC", "44 B.C.E.", "AD 14", "99 BC"], [-200, -44, 14, -99]),
        (["2005/06", "2011-12", "1999/2000"], [2005, 2011, 1999]),
        (["1974", "197576", "197677"], [1974, 1975, 1976]),
        (["1850.0", "1851", "−3"], [1850, 1851, -3]),
        (["1,5", "1.234,25"], [1.5, 1234.25]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["18", "85", "99"], [18, 85, 99]),
        (["-650", "-99", "17"], [-650, -99, 17]),
        (["-1", "0", "1"], [-1, 0, 1]),
    ],
)
def test_numbers_and_years(cells, values):
    column = typed("a", cells)
    assert (column.type, column.values) == ("number", list(map(str, values)))


MARKERS = ["NA", "#N/A", "<NA>", "N.A.", "nan", "NULL", "None", ".", "-", "[deleted]", "-99", " "]


@pytest.mark.parametrize("gap", [*MARKERS, "9999", "-9", "-1", "0", "999", "-999.0", "n.d.", ".a"])
def test_a_missing_year(gap):
    assert typed("year", ["1950", gap, "1997"]).values == ["1950", None, "1997"]


@pytest.mark.parametrize("gap", MARKERS)
@pytest.mark.parametrize("cells", [["Labour", "Green"], DAYS])
def test_a_missing_label_or_date(cells, gap):
    assert typed("a", [*cells, gap]).values == [*cells, None]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("country", ["NA", "ZA", "US"]),
        ("language", ["no", "nan", "eng"]),
        ("word", ["null", "nan", "true"]),
        ("a", ["007", "1", "2"]),
        ("videoId", ["aB1", "Ab1"]),
        ("tweet_id", ["1516872600123456789", "1516872600123456790"]),
        ("party", ["100", "200", "328"]),
        ("a", ["Room 12", "GEN 1:1", "May"]),
    ],
)
def test_what_only_looks_like_something_else_stays_a_label(name, cells):
    column = typed(name, cells)
    assert (column.type, column.values) == ("category", cells)


def test_a_label_takes_its_commonest_spelling():
    cells = ["grüne liste", "Grüne Liste", "Gru\u0308ne\xa0Liste ", "GRÜNE  LISTE", "SPD"]
    assert typed("party", cells).values == ["Grüne Liste"] * 4 + ["SPD"]


@pytest.mark.parametrize(
    ("cells", "doubts"),
    [
        (["100", "200", "328"] * 2, ["category", "number"]),
        (["01/02/2020", "03/04/2020"], ["day-first", "month-first"]),
        (["13/02/2020", "02/13/2020"], ["day-first", "month-first"]),
        (["1850", "1860", "1870"] * 2, []),
    ],
)
def test_where_the_values_cannot_tell(cells, doubts):
    assert list(typed("a", cells).doubts) == doubts


@pytest.mark.parametrize(
    ("choice", "cells", "values"),
    [
        ("month-first", ["01/02/2020"], ["2020-01-02"]),
        ("text", ["NA", "a", "A"], ["NA", "a", "A"]),
        ("number:", ["1", "2", "-99"], ["1", "2", "-99"]),
        ("number:2,x", ["1", "2", "x"], ["1", None, None]),
        ("date", [TIMES[0]], [DAYS[0]]),
    ],
)
def test_the_users_choice(choice, cells, values):
    assert typed("a", cells, choice).values == values


def test_a_choice_that_fits_nothing_is_refused():
    with pytest.raises(InputError, match="a=date fits none of 'x'"):
        typed("a", ["x"], "date")
