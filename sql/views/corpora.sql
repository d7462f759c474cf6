-- One row per corpus.
-- documents: Number of documents.
-- sentences: Number of sentences.
-- tokens: Number of running words.
-- types: Number of distinct words.
-- is_parsed: Whether the corpus has dependency trees.
-- parent: The corpus that this one is a part of, if any.
-- origin: The file names and options that it was read with, or the condition that selects it.
select
    corpora.corpus,
    corpora.language,
    corpora.documents,
    corpora.sentences,
    corpora.tokens,
    corpora.types,
    corpora.is_parsed,
    parents.corpus as parent,
    corpora.origin
from store.corpora
left join store.corpora as parents on corpora.parent_corpus_id = parents.corpus_id
