"""Running an encoder over a paraphrase set, a chunk at a time."""

import hashlib
import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Self

from wordstab.compute.explaining.paraphrases import sections
from wordstab.compute.explaining.paraphrases.chunks import plan_chunks
from wordstab.compute.explaining.paraphrases.worker import measure_chunk
from wordstab.compute.workers.pool import job_count
from wordstab.compute.workers.torch_pool import require_extra, torch_workers
from wordstab.db import Database, DatabasePath, Row, Session, results
from wordstab.db.analysis import Analysis, Part, means, table
from wordstab.db.inputs import Input
from wordstab.db.reference import read_set
from wordstab.errors import ConflictError
from wordstab.options.annotations import Positive
from wordstab.options.arguments import PathLike, as_path
from wordstab.showing.messages import log
from wordstab.showing.progress import progress_bar
from wordstab.showing.reports import Report
from wordstab.system.outputs import digest_of


@dataclass(frozen=True)
class ParaphrasesAnalysis(Report):
    describe = sections.describe_layers

    paraphrases: str
    encoder: str
    phrases_encoded: int  # by this call
    # A row for each layer, and last for all concatenated, with the headline of each view.
    layers: list[Row]


def analyze_paraphrases(
    paraphrases: str,
    model: PathLike,
    *,
    special_tokens: bool = False,
    device: str | None = None,
    threads: Positive | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> ParaphrasesAnalysis:
    """Run an encoder over paraphrases, layer by layer.

    It needs the extra `neural`. After an interruption, it goes on with what is left.

    Args:
        paraphrases: The name of a paraphrase set.
        model: A model's name on the Hugging Face hub, or its folder.
        special_tokens: Take a phrase as the mean of all its pieces, [CLS] and [SEP] included, and
            not of its words. That result is stored beside the other, as MODEL+special-tokens.
        device: Where the model runs, such as "cpu" or "cuda:1". By default, a GPU if there is one.
        threads: How many threads it may use. By default, one for each core.
        replace: Encode again from the start.

    Example:
        >>> stored = wordstab.ingest_paraphrases("ppdb", "ppdb-sample.tsv")
        >>> probed = wordstab.analyze_paraphrases("ppdb", "google-bert/bert-base-uncased")
    """
    counts: list[int] = []
    asked = Encoding.of(locals() | {"count": counts.append})
    with results.current(Database(db), asked, again=replace) as (session, _):
        layers = session.rows("contextual/layers", paraphrases=paraphrases, encoder=asked.encoder)
    return ParaphrasesAnalysis(paraphrases, asked.encoder, sum(counts), layers)


@dataclass(frozen=True)
class Encoding(Analysis):
    kind, version, named_by = "paraphrases", 2, ("paraphrases", "encoder")

    paraphrases: str
    model: str  # its name, which is published, so never a local path
    special_tokens: bool
    source: str = means()
    digest: str | None = means()  # of a folder; the hub gives a revision when the model is loaded
    device: str | None = means()
    threads: int = means()
    count: Callable[[int], None] = means()  # is told the number of phrases that each chunk encodes

    @property
    def encoder(self) -> str:
        return f"{self.model}+special-tokens" if self.special_tokens else self.model

    def checked(self) -> Self:
        name, source, digest = locate(os.fspath(self.model))
        threads = job_count(self.threads)
        return replace(self, model=name, source=source, digest=digest, threads=threads)

    def inputs(self) -> list[Input]:
        return [Input("paraphrases", self.paraphrases)]

    def describe(self) -> str:
        return f"The pairs of {self.paraphrases} were compared in each layer of {self.encoder}."

    def settled(self, session: Session) -> Self:
        if self.digest and not self.may_replace:
            self._require_revision(self._stored_revision(session), self.digest)
        return self

    def parts(self, database: Database, done: Collection[int]) -> Iterator[Part]:
        require_extra("Running an encoder", "torch", "transformers")
        with database.read() as session:
            set_id, pairs = read_set(session, "paraphrases", self.paraphrases)
            begun_with = self._stored_revision(session) if done else None
        chunks, gaps = plan_chunks(pairs)[len(done) :], 0
        with (
            torch_workers(1, self.threads) as executor,
            progress_bar("Encoding", sum(chunk.words for chunk in chunks), unit="word") as bar,
        ):
            for chunk in chunks:
                tables, facts = executor.submit(
                    measure_chunk, self.source, self.device, self.special_tokens, chunk
                ).result()
                revision, is_last = self.digest or facts["revision"], chunk is chunks[-1]
                self._require_revision(begun_with, revision)
                progress = table(
                    paraphrase_set_id=set_id,
                    encoder=self.encoder,
                    revision=revision,
                    layers=facts["layers"],
                    chunks_done=chunk.number + 1,
                    is_complete=is_last,
                )
                yield Part(
                    chunk.number, {"encodings": progress, **tables}, is_last, renews=["encodings"]
                )
                self.count(facts["new"])
                gaps += facts["gaps"]
                bar.update(chunk.words)
        if gaps:
            log.warning(
                "%d phrases have words that are past the model's length or that its tokenizer "
                "drops; those words were left out.",
                gaps,
            )

    def _stored_revision(self, session: Session) -> str | None:
        names = {"paraphrases": self.paraphrases, "encoder": self.encoder}
        revision: str | None = session.value("contextual/revision", **names)
        return revision

    def _require_revision(self, stored: str | None, found: str) -> None:
        if stored not in (None, found):
            raise ConflictError(
                f"The stored cosines of {self.encoder!r} are from other weights; add --replace."
            )


def locate(model: str) -> tuple[str, str, str | None]:
    """A model's name, where to load it from, and the digest of its files if it is a folder."""
    folder = as_path(model)
    if not (folder / "config.json").is_file():
        return str(model), str(model), None
    digest, folder = hashlib.sha256(), folder.resolve()
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.name.startswith("."):
            digest.update(bytes.fromhex(digest_of(path)))
    return folder.name, str(folder), digest.hexdigest()
