"""Word lists and study files, as people save them."""

import pytest

from wordstab.errors import InputError
from wordstab.ingest.files.word_list import read_word_list
from wordstab.workflows.study_file import read_study


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff café \r\n\r\nLee, Ann\r\n007"),
        ("a.csv", 'café\n"Lee, Ann"\n007\n'),
        ("a.csv", '"café",\n"Lee, Ann",\n,\n"007",\n'),
        ("A.CSV", "sep=;\ncafé;\nLee, Ann;\n007;\n"),
        ("a.csv", "My list;\nCount;Word\n1;café\n2;Lee, Ann\n3;007\n"),
        ("a.txt", "# My list\ncafé\nLee, Ann\n007\n\nTotal: 3\n"),
        ("a.txt", "Words to check:\ncafé\nLee, Ann\n007\n3 words"),
        ("a.csv", 'Item ID,sales\ncafé,3\n"Lee, Ann",2\n007,1\nTotal,6\n'),
        ("a.tsv", "word\ncafé\nLee, Ann\n007\n"),
    ],
)
def test_a_word_list_however_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_word_list(tmp_path / name) == ["café", "Lee, Ann", "007"]


@pytest.mark.parametrize(
    ("content", "first"),
    [("My list\n\nhe\nshe\nit\n", "he"), ("new york\nhe\nshe\ntotal\n", "new york")],
)
def test_a_title_is_told_from_a_phrase(tmp_path, content, first):
    (tmp_path / "a.txt").write_text(content)
    words = read_word_list(tmp_path / "a.txt")
    assert (words[0], words[-1]) == (first, content.split()[-1])


@pytest.mark.parametrize(
    ("content", "message"), [("he,1\nshe,2\n", "head one with 'word'"), ("word\n", "is empty")]
)
def test_a_table_with_no_plain_column_of_words_is_refused(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_word_list(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (r'paths = "texts\new"', "write / between folders"),
        (r'paths = "C:\Users\me"', "line 4.*with / in paths"),
        ("paths = “texts”", "line 4.*plain quotes"),
        ("language = 2020-01-31", "reads as a date"),
        pytest.param("paths = " + "[" * 5000, "write TOML", id="deep"),
    ],
)
def test_a_study_file_as_people_type_it(tmp_path, line, message):
    content = f'[[inputs]]\nkind = "corpus"\nname = "c"\n{line}\n'
    (tmp_path / "study.toml").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"study.toml: .*{message}"):
        read_study(tmp_path / "study.toml", tmp_path)
