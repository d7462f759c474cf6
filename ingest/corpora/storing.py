"""Storing a stream of documents as a corpus, whole or not at all, and cutting subsets from it."""

import json
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wordstab.arrays import UNIVERSAL_TAGS, Offsets
from wordstab.db import Database, Session
from wordstab.db.conditions import matching_documents
from wordstab.db.corpora import NewCorpus, delete_subset, find_corpus, load_corpora, put_corpus
from wordstab.db.corpus_files import CorpusFolder, CorpusWriter
from wordstab.db.documents import Documents, load_documents
from wordstab.db.inputs import refuse_replacing
from wordstab.db.names import check_name
from wordstab.db.records import Corpus
from wordstab.errors import ChangedMeanwhileError, InputError, NotFoundError
from wordstab.ingest.corpora.batches import Batch, gathered, packed
from wordstab.ingest.corpora.chunks import Chunk, Sentence, SentenceChunk
from wordstab.ingest.corpora.english import english_pos, reads_as_english
from wordstab.ingest.corpora.formats.interface import Start
from wordstab.ingest.corpora.token_ids import Encoder
from wordstab.ingest.corpora.workers import rare_collections
from wordstab.options.reading import MENDING
from wordstab.showing.messages import log
from wordstab.values.columns import parse_choices

_SENTENCES_A_CHUNK = 1000


@contextmanager
def storing_corpus(
    database: Database,
    name: str,
    batches: Iterable[Batch],
    *,
    language: str | None,
    origin: Mapping[str, Any],
    parent: Corpus | None = None,
    documents: Documents | None = None,
    replace: bool = False,
) -> Iterator[Session]:
    """Store a corpus, in a transaction that the block may add to.

    The same content again changes nothing. `origin` is read after the last batch, so a reader may
    fill it in as it goes. A subset brings its `documents`, which have their types already.
    """
    check_name(name)
    database.check_if_present()
    parent_id = parent.corpus_id if parent else None
    with database.files.scratch() as scratch:
        new = _encoded(name, batches, language, origin, scratch, documents)
        family, subsets = [], []
        if database.exists():
            with database.read() as session:
                family = _with_subsets(session, name)
        if family and _difference(family[0], new, parent_id):
            subsets = list(_cut_again(database, family, family[0], new, scratch))
        with database.write() as session:
            if parent and find_corpus(session, parent.name) != parent:
                raise ChangedMeanwhileError(parent.name)
            old = find_corpus(session, name)
            if difference := old and _difference(old, new, parent_id):
                if _with_subsets(session, name) != family:
                    raise ChangedMeanwhileError(name)
                for subset, again in subsets:
                    if again:
                        put_corpus(session, again, subset.parent_corpus_id)
                    else:
                        delete_subset(session, subset)
            put_corpus(session, new, parent_id)
            if difference and not replace:
                is_newly_mended = old and set(MENDING) & origin.keys() - old.origin.keys()
                hint = "read the text unmended with --as-is, " if is_newly_mended else ""
                raise refuse_replacing(
                    session,
                    f"The corpus {name!r} exists and differs ({difference}); "
                    f"{hint}give another name, or --replace",
                )
            yield session


def _encoded(
    name: str,
    batches: Iterable[Batch],
    language: str | None,
    origin: Mapping[str, Any],
    scratch: Path,
    documents: Documents | None,
) -> NewCorpus:
    folder = scratch / uuid.uuid4().hex
    with rare_collections(), CorpusWriter(folder) as writer:
        encoded = Encoder(writer)
        encoded.encode(batches)
    words = encoded.words.to_pylist()
    if not words:
        raise InputError(f"{name!r} would be empty: 0 words were found in its input.")
    if language is None and reads_as_english(words, encoded.frequencies):
        log.info("Taking the language of %r as English; --language sets another.", name)
        language = "eng"
    by_count = sorted(encoded.tag_counts.items(), key=lambda each: (-each[1], each[0]))
    if by_count:
        commonest = dict(word_and_tag for word_and_tag, _ in reversed(by_count))
        pos = [commonest.get(word) for word in words]
    else:
        pos = [english_pos(word) if language == "eng" else None for word in words]
    firsts = np.concatenate(encoded.first_sentences)
    facts = {"frequency": encoded.frequencies, "first_sentence": firsts}
    tags = [{"word": word, "pos": tag, "occurrences": count} for (word, tag), count in by_count]
    if documents is None:
        choices = parse_choices(origin.get("column_type", ()))
        documents = Documents.read(CorpusFolder(folder, name).documents(), choices)
    return NewCorpus(
        name=name,
        language=language,
        origin=origin,
        documents=documents,
        sentences=encoded.sentences,
        tokens=encoded.tokens,
        is_parsed=encoded.is_parsed,
        tokens_digest=writer.tokens_digest,
        content_digest=writer.content_digest,
        staged=folder,
        words=encoded.words,
        word_facts=pa.table(facts | {"pos": pa.array(pos, pa.string())}),
        tags=pa.Table.from_pylist(tags),
    )


def _difference(old: Corpus, new: NewCorpus, parent_id: int | None) -> str:
    here = {"language": new.language, "documents": len(new.documents.rows)}
    here |= {"sentences": new.sentences, "tokens": new.tokens}
    counts = [
        f"{key} {getattr(old, key)} there, {value} here"
        for key, value in here.items()
        if getattr(old, key) != value
    ]
    if counts:
        return "; ".join(counts)
    if old.tokens_digest != new.tokens_digest:
        return "its words"
    if old.folder.path.name != new.content_digest:
        return "its documents' names, metadata or tags"
    return "what it is a part of" if old.parent_corpus_id != parent_id else ""


def _with_subsets(session: Session, name: str) -> list[Corpus]:
    family = load_corpora(session, corpus=name)
    for corpus in family:
        family += load_corpora(session, parent_corpus_id=corpus.corpus_id)
    return family


def _cut_again(
    database: Database, family: list[Corpus], old: Corpus, new: NewCorpus, scratch: Path
) -> Iterator[tuple[Corpus, NewCorpus | None]]:
    """A replaced corpus's subsets, each with its new cut if it keeps its words and so stays."""
    for subset in (each for each in family if each.parent_corpus_id == old.corpus_id):
        chosen = None
        try:
            chosen = chosen_by(subset.origin, new.documents, new.name)
        except InputError as error:
            if old.tokens_digest == new.tokens_digest and not isinstance(error, NotFoundError):
                # Its condition names a column that has gone, but its documents are where they were.
                with database.read() as session:
                    part = load_documents(session, subset.corpus_id)
                    chosen = part.places_in(load_documents(session, old.corpus_id))
        if chosen is None:
            yield subset, None
            continue
        batches = read_back(CorpusFolder(new.staged, new.name), chosen)
        rows = new.documents.take(chosen)
        again = _encoded(subset.name, batches, new.language, subset.origin, scratch, rows)
        is_same = again.tokens_digest == subset.tokens_digest
        yield subset, again if is_same else None
        if is_same:
            yield from _cut_again(database, family, subset, again, scratch)


def chosen_by(origin: Mapping[str, Any], documents: Documents, corpus: str) -> Offsets:
    """The places of those that a subset's `where`, `max_tokens` and `seed` choose."""
    chosen = matching_documents(documents, origin.get("where"), corpus)
    if "max_tokens" not in origin:
        return chosen
    sizes, kept, room = documents.rows["tokens"].to_numpy(), [], origin["max_tokens"]
    for document in np.random.default_rng(origin["seed"]).permutation(chosen):
        if sizes[document] <= room:
            kept.append(document)
            room -= int(sizes[document])
    if not kept:
        raise InputError(
            f"The shortest document has {sizes[chosen].min():,} tokens; raise --max-tokens."
        )
    return np.sort(kept)


def read_back(folder: CorpusFolder, chosen: Offsets) -> Iterator[Batch]:
    return map(packed, gathered(_decoded(folder, chosen)))


def _decoded(folder: CorpusFolder, chosen: Offsets) -> Iterator[SentenceChunk]:
    corpus, tags = folder.load(), folder.array("tags")
    words, tag_names = np.array(corpus.words, object), np.array([*UNIVERSAL_TAGS, ""], object)
    starts = corpus.document_starts
    numbers = np.concatenate([np.arange(starts[each], starts[each + 1]) for each in chosen])

    def sentence(number: int, text: str) -> Sentence:
        span = slice(corpus.sentence_starts[number], corpus.sentence_starts[number + 1])
        plain = Sentence(text, words[corpus.tokens[span]].tolist())
        tagged = plain._replace(tags=tag_names[tags[span]].tolist()) if len(tags) else plain
        if not (parses := corpus.parses):
            return tagged
        relations = [parses.relation_names[each] for each in parses.relations[span]]
        return tagged._replace(heads=parses.heads[span].tolist(), relations=relations)

    sentences = map(sentence, numbers, folder.texts(numbers))
    for row in folder.documents().take(chosen).to_pylist():
        start = Start(row["name"], json.loads(row["metadata"]))
        own = islice(sentences, row["sentences"])
        for done in range(0, row["sentences"], _SENTENCES_A_CHUNK):
            yield Chunk("", start, done == 0, list(islice(own, _SENTENCES_A_CHUNK)))
