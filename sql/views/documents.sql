-- One row per corpus and document.
-- document: Position of the document in its corpus, from 1.
-- name: The document's file name, title or id.
-- sentences: Number of sentences.
-- tokens: Number of running words.
-- metadata: The document's metadata as JSON text values, read as in metadata ->> 'year'.
--   Dates are written as 1990-12-31, and missing values are left out. document_values has types.
select corpora.corpus, document, name, documents.sentences, documents.tokens, metadata
from store.documents
join store.corpora using (corpus_id)
