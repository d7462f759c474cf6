"""Models and KeyedVectors saved by gensim, which are pickles."""

from pathlib import Path

from wordstab.ingest.files.streams import FileError, Source
from wordstab.ingest.vectors.formats.cleaning import Rows


def read(source: Source, allow_pickle: bool) -> Rows:
    if not allow_pickle:
        reason = (
            "is a pickle, as gensim's models are, and pickles run code when they are loaded; "
            "if you trust its source, add --allow-pickle"
        )
        raise FileError(source.location, reason)
    from gensim.utils import SaveLoad

    try:
        model = SaveLoad.load(str(Path(source.location).absolute()))
        keyed = getattr(model, "wv", model)
        words = [str(key) for key in keyed.index_to_key]
        return words, keyed.vectors[: len(words)].reshape(len(words), keyed.vector_size)
    except FileNotFoundError as error:
        reason = "not found; keep a model and its .npy files in one folder"
        raise FileError(str(error.filename), reason) from error
    except Exception as error:  # unpickling can raise anything
        reason = (
            f"is not a model or KeyedVectors that gensim can load ({error!r:.200}); "
            "export it with save_word2vec_format"
        )
        raise FileError(source.location, reason) from error
