"""Models and KeyedVectors saved by gensim, which are pickles."""

from pathlib import Path

from wordstab.errors import InputError
from wordstab.ingest.vector_formats.cleaning import Rows


def read(path: Path, allow_pickle: bool) -> Rows:
    if not allow_pickle:
        raise InputError(
            f"{path}: a gensim model is a pickle, and pickles run code when they are loaded. "
            "If you trust its source, add --allow-pickle."
        )
    from gensim.utils import SaveLoad

    try:
        model = SaveLoad.load(str(path.absolute()))
        keyed = getattr(model, "wv", model)
        words = [str(key) for key in keyed.index_to_key]
        return words, keyed.vectors[: len(words)].reshape(len(words), keyed.vector_size)
    except FileNotFoundError as error:
        raise InputError(
            f"{error.filename}: not found. Keep a model and its .npy files in one folder."
        ) from error
    except Exception as error:  # unpickling can raise anything
        raise InputError(
            f"{path}: not a model or KeyedVectors that gensim can load ({error!r:.200}). "
            "Export it with save_word2vec_format."
        ) from error
