import logging
from functools import partial

import pytest

from small_corpora import read_file


@pytest.fixture
def read_small(tmp_path):
    return partial(read_file, tmp_path)


@pytest.fixture
def warnings(caplog):
    """Gives the warnings since it was last called."""

    def since():
        found = [each.getMessage() for each in caplog.records if each.levelno >= logging.WARNING]
        caplog.clear()
        return found

    return since
