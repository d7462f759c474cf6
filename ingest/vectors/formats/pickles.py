"""Pickles: gensim's models, and anything that could be given in memory."""

import pickle
from pathlib import Path
from typing import Any

from wordstab.ingest.files.streams import FileError, Source
from wordstab.ingest.vectors.options import VectorOptions


def load_pickle(source: Source, options: VectorOptions, encoding: str = "latin1") -> Any:
    """`encoding` is for the strings of Python 2. NumPy's arrays need latin1."""
    if not options.allow_pickle:
        reason = (
            "is a pickle, as gensim's models are, and pickles run code when they are loaded; "
            "if you trust its source, add --allow-pickle"
        )
        raise FileError(source.location, reason)
    try:
        if b"gensim." not in source.head[:100]:
            return pickle.load(source.stream, encoding=encoding)
        from gensim.utils import SaveLoad

        # By its name, since its large arrays are in files beside it.
        return SaveLoad.load(str(Path(source.location).absolute()))
    except FileNotFoundError as error:
        reason = "not found; keep a model and its .npy files in one folder"
        raise FileError(str(error.filename), reason) from error
    except Exception as error:  # unpickling can raise anything
        reason = (
            f"is not a model or other pickle that can be loaded ({error!r:.200}); "
            "export it with save_word2vec_format"
        )
        raise FileError(source.location, reason) from error
