"""Running an encoder over a paraphrase set, a chunk at a time."""

import hashlib
import logging
from dataclasses import dataclass

from wordstab.arguments import as_path
from wordstab.compute.contextual.chunks import Chunk, plan_chunks
from wordstab.compute.contextual.stored import read_pairs, require_unchanged
from wordstab.compute.contextual.worker import Measured, measure_chunk
from wordstab.compute.workers.pool import job_count
from wordstab.compute.workers.torch_pool import require_extra, torch_workers
from wordstab.db import Database, DatabasePath, Row, Session, analyses
from wordstab.db.names import require
from wordstab.errors import ConflictError, InputError, WordstabError
from wordstab.progress import progress_bar
from wordstab.reports import Report

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ParaphrasesAnalysis(Report):
    paraphrases: str
    encoder: str
    phrases_encoded: int  # by this call
    # A row for each layer, and last for all concatenated, with the headline of each view.
    layers: list[Row]


@dataclass(frozen=True)
class _Model:
    name: str  # which is published, so never a local path
    source: str
    digest: str | None  # of a folder; the hub gives a revision when the model is loaded
    special_tokens: bool


def analyze_paraphrases(
    paraphrases: str,
    model: str,
    *,
    special_tokens: bool = False,
    device: str | None = None,
    threads: int | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> ParaphrasesAnalysis:
    """Store phrase and word cosines for every layer of a Hugging Face model, or what is left.

    `model` is a name on the hub or a folder. `device` is by default a GPU if there is one.
    A phrase is the mean of its words, or with `special_tokens` that of all its pieces, [CLS] and
    [SEP] included. That result is stored beside the other, as MODEL+special-tokens.
    """
    if threads is not None and threads < 1:
        raise InputError(f"--threads is {threads}; give 1 or more.")
    database, threads, chosen = Database(db), job_count(threads), _model(model, special_tokens)
    with database.read() as session:
        stored = require(session, "paraphrases", paraphrases)
        earlier = None if replace else _encoding(session, stored, chosen)
        if earlier and chosen.digest not in (None, earlier["revision"]):
            raise _other_model(chosen)
        pairs = [] if earlier and earlier["is_complete"] else read_pairs(session, stored)
    encoded = 0
    if pairs:
        require_extra("Running an encoder", "torch", "transformers")
        chunks = plan_chunks(pairs)[earlier["chunks_done"] if earlier else 0 :]
        encoded = _encode(database, stored, chosen, chunks, device, threads)
    with database.read() as session:
        layers = session.rows("contextual/layers", paraphrases=paraphrases, encoder=chosen.name)
    return ParaphrasesAnalysis(paraphrases, chosen.name, encoded, layers)


def _encode(
    database: Database,
    stored: Row,
    model: _Model,
    chunks: list[Chunk],
    device: str | None,
    threads: int,
) -> int:
    encoded = gaps = 0
    with (
        torch_workers(1, threads) as executor,
        progress_bar("Encoding", sum(chunk.words for chunk in chunks), unit="word") as bar,
    ):
        for chunk in chunks:
            measured = executor.submit(
                measure_chunk, model.source, device, model.special_tokens, chunk
            ).result()
            with database.write() as session:
                _store(session, stored, model, chunk.number, measured, chunk is chunks[-1])
            encoded += measured.phrases_encoded
            gaps += measured.phrases_with_gaps
            bar.update(chunk.words)
    if gaps:
        log.warning(
            "%d phrases have words that are past the model's length or that its tokenizer drops; "
            "those words were left out.",
            gaps,
        )
    return encoded


def _store(
    session: Session, stored: Row, model: _Model, number: int, measured: Measured, is_last: bool
) -> None:
    require_unchanged(session, stored)
    revision = model.digest or measured.revision
    encoding = _encoding(session, stored, model)
    if number == 0:
        if encoding:
            session.delete("store.analyses", analysis_id=encoding["analysis_id"])
        name = stored["paraphrases"]
        # Under another kind until the end, so that a study does not take it for done.
        key = analyses.record(
            session, "encoding", f"{name} {model.name}", {}, [("paraphrases", name)]
        )
        encoding = session.insert(
            "store.encodings",
            analysis_id=key,
            paraphrase_set_id=stored["paraphrase_set_id"],
            encoder=model.name,
            revision=revision,
            layers=measured.layers,
            chunks_done=0,
            is_complete=False,
        )
    if encoding is None or encoding["chunks_done"] != number:
        raise WordstabError(f"Another command is running {model.name!r} on this set; let it end.")
    if encoding["revision"] != revision:
        raise _other_model(model)
    key = encoding["analysis_id"]
    session.append("store.encoded_pairs", measured.pairs, analysis_id=key)
    if measured.words is not None:
        session.append("store.encoded_words", measured.words, analysis_id=key)
    progress = {"chunks_done": number + 1, "is_complete": is_last}
    session.update("store.encodings", progress, analysis_id=key)
    if is_last:
        session.update("store.analyses", {"kind": "paraphrases"}, analysis_id=key)


def _encoding(session: Session, stored: Row, model: _Model) -> Row | None:
    key = stored["paraphrase_set_id"]
    return session.find("store.encodings", paraphrase_set_id=key, encoder=model.name)


def _model(model: str, special_tokens: bool) -> _Model:
    folder, suffix = as_path(model), "+special-tokens" if special_tokens else ""
    if not (folder / "config.json").is_file():
        return _Model(f"{model}{suffix}", str(model), None, special_tokens)
    digest, folder = hashlib.sha256(), folder.resolve()
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.name.startswith("."):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return _Model(folder.name + suffix, str(folder), digest.hexdigest(), special_tokens)


def _other_model(model: _Model) -> ConflictError:
    return ConflictError(
        f"The stored cosines of {model.name!r} are from other weights; add --replace."
    )
