import csv
import io
import random

import pytest

from wordstab.errors import InputError
from wordstab.ingest.files.tables import open_table, parse_number

CLEAN = [["word", "score"], ["null", "1"], ["007", "2"], ["NA", "3"]]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "table").write_text(content, encoding="utf-8", newline="")
        with open_table(tmp_path / "table", **options) as table:
            return [table.columns, *(row.cells for row in table.rows)]

    return read


@pytest.mark.parametrize("expected", [(), ["Word"]])
@pytest.mark.parametrize(
    "content",
    [
        "word,score\nnull,1\n007,2\nNA,3",
        "\ufeffword;score\r\nnull;1\r\n007;2\r\nNA;3\r\n",
        "sep=;\nword;score\nnull;1\n007;2\nNA;3\n",
        "My table\n\nword\tscore\nnull\t1\n\t\n007\t2\nNA\t3\n\n",
        "My table,\n,\nword,score\nnull,1\n007,2\nNA,3\n",
        "Words, rated\nword;score\nnull;1\n007;2\nNA;3\n",
        'word, score\n"null", "1"\n007 , 2,\nNA, 3\n',
        '"word"\t"score"\n"null"\t1\n"007"\t2\n"NA"\t3\n',
    ],
)
def test_as_people_save_it(read, content, expected):
    assert read(content, expected=expected) == CLEAN


def test_quotes_in_tsv_are_text(read):
    rows = [["a", "b"], ['"', "x"], ['"', "y"], ['"so"', 'say "hi']]
    assert read("\n".join(map("\t".join, rows))) == rows


def test_a_tsv_from_excel_loses_the_quotes_that_excel_added(read):
    rows = [["a", "b"], ["Lee, Ann", 'say "hi"'], ["Poe", "x"]]
    assert read('a\tb\r\n"Lee, Ann"\t"say ""hi"""\r\nPoe\tx\r\n') == rows
    assert read('a\tb\n"Yes, sir"\tno, sir\n')[1] == ['"Yes, sir"', "no, sir"]


def test_decimal_commas_do_not_pass_for_separators(read):
    assert read("a;1,5\nb;2,5\n", header=False)[1:] == [["a", "1,5"], ["b", "2,5"]]
    assert read("a\t1,5\nb\t2,5\n", header=False)[1:] == [["a", "1,5"], ["b", "2,5"]]


def test_one_column(read):
    rows = [["text"], ["Well, yes"], ["No, never"], ["Oh, well"]]
    assert read("text\nWell, yes\nNo, never\nOh, well\n", expected=["text"]) == rows
    assert read('text\n"Well, yes"\n"No, never"\n"Oh, well"\n', expected=["text"]) == rows


def test_unnamed_and_repeated_columns(read):
    assert read(",a,A\n0,1,2\n")[0] == ["column1", "a", "A_3"]


@pytest.mark.parametrize("seed", range(100))
def test_what_the_csv_module_wrote(read, seed):
    rng = random.Random(seed)
    width = rng.randint(2, 5)
    rows = [[f"c{column}" for column in range(width)]]
    for _ in range(rng.randint(1, 30)):
        cells = ("".join(rng.choices('abc ,;"\n', k=rng.randint(0, 4))) for _ in range(width))
        rows.append([f"x{cell}y" for cell in cells])
    written = io.StringIO()
    csv.writer(written, delimiter=rng.choice(",;\t")).writerows(rows)
    assert read(written.getvalue(), expected=rng.choice([(), ["c1"]])) == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n3,4\n5,6,7\n", "line 4: has 3 cells"),
        ('a,b\n1,2\n3,"4\n5,6\n', "line 3: has a quote"),
        ("a\tb\n" + "1\t2\n" * 600 + '3\t"x\ny"\n', "line 603: .* spans lines"),
        ("\n\n", "is empty"),
    ],
    ids=["long row", "open quote", "late line end", "empty"],
)
def test_faults(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_numbers():
    assert [*map(parse_number, ["1,5", " 1.5", "−2", "1e3", ",5"])] == [1.5, 1.5, -2, 1000, 0.5]
    assert {*map(parse_number, ["", "nan", "inf", "1_0", "1,234.5", "1e999"])} == {None}


@pytest.mark.parametrize("expected", [(), ["party"]])
@pytest.mark.parametrize("separator", ["\t", " ", ","])
@pytest.mark.parametrize(
    ("above", "below"),
    [("My small survey\n\n", ""), ("```\nSaved today\nBy hand\n", ""), ("", "Draft\n")],
)
def test_stray_lines_leave_the_short_header_of_r(read, above, below, separator, expected):
    rows = [[str(number), "Red", str(1850 + number)] for number in range(1, 7)]
    lines = ['"party" "year"', *('"{}" "{}" {}'.format(*row) for row in rows)]
    header, *body = (f"{line}\n".replace(" ", separator) for line in lines)
    found = read("".join([above, header, below, *body]), expected=expected, header="likely")
    assert found == [["column1", "party", "year"], *rows]


def test_a_cell_with_both_kinds_of_quote(read):
    rows = [["file", "nurse"], ["a.txt", "it's \"so'"], ["b.txt", "day"], ["c.txt", "night"]]
    written = io.StringIO()
    csv.writer(written).writerows(rows)
    assert read(written.getvalue()) == rows
