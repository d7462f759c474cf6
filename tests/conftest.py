from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).parent.parent.parent / "shared" / "data"


@pytest.fixture(scope="session")
def real_data():
    """The folder of research data beside the checkout, which most clones do not have."""
    if not SHARED_DATA.is_dir():
        pytest.skip("no research data beside the checkout")
    return SHARED_DATA
