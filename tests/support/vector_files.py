"""A few awkward words with vectors, for the tests of the readers."""

import json

import numpy as np
import pytest
from gensim.models import KeyedVectors

from wordstab.errors import InputError
from wordstab.ingest.vectors import reading
from wordstab.ingest.vectors.options import VectorOptions

WORDS = ["null", "007", "naïve", "語", '"', "a\u00a0b"]
VECTORS = np.random.default_rng(0).normal(size=(6, 8)).astype(np.float32)
LISTS = VECTORS.tolist()
WIDE = {f"d{n}": column for n, column in enumerate(VECTORS.T)}


def keyed(words=WORDS, vectors=VECTORS):
    result = KeyedVectors(vectors.shape[1])
    result.add_vectors(words, vectors)
    return result


def assert_reads(path, words=WORDS, vectors=VECTORS, **options):
    space = read_vectors(path, **options)
    assert space.words == words
    assert space.vectors.dtype == np.float32
    np.testing.assert_allclose(space.vectors, vectors, atol=1e-7)


def assert_refused(path, message, **options):
    with pytest.raises(InputError, match=message):
        read_vectors(path, **options)


def read_vectors(source, **keywords):
    return reading.read_vectors(source, *VectorOptions().for_each(1, **keywords))


def write_safetensors(path, **tensors):
    """Each tensor is its type's name and an array."""
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, (dtype, array) in tensors.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def as_bfloat16(vectors):
    """The codes, and the numbers that they stand for."""
    upper = np.float32(vectors).view(np.uint32) & 0xFFFF0000
    return (upper >> 16).astype(np.uint16), upper.view(np.float32)
