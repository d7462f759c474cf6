import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def points(random):
    """A sound model of 400 items."""
    return random.normal(size=(400, 24)).astype(np.float32)


@pytest.fixture
def model():
    """Vectors by id, with ids from i0 up."""
    return lambda vectors, first=0: {
        f"i{number}": row for number, row in enumerate(np.float32(vectors), first)
    }


@pytest.fixture
def write_table(tmp_path):
    """Writes Parquet with item_id, embedding and any other columns, in an order of its own."""

    def write(name, vectors, **columns):
        table = pa.table({"item_id": range(len(vectors)), **columns, "embedding": list(vectors)})
        order = np.random.default_rng(list(name.encode())).permutation(len(vectors))
        pq.write_table(table.take(order), tmp_path / name)
        return tmp_path / name

    return write
