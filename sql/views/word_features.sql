-- One row per corpus and word. What is unknown is NULL; `wordstab ingest lexicon` adds to it.
-- normalized_frequency: The word's share of the corpus's tokens.
-- first_position: Share of the corpus's sentences that come before the word's first use.
-- entropy: Entropy of the words within five places of it, over the highest that as many distinct
--   words could have, from 0 to 1. NULL under two distinct words, and until the corpus is trained on.
-- documents: Number of documents that use the word. A corpus of under 20 documents counts the
--   blocks of sentences that its runs resample.
-- secondary_pos: The commonest other part of speech in the same source.
-- pos_count: Number of parts of speech in the same source.
-- senses: Number of WordNet senses. An inflected form has those of its lemmas.
-- syllables: Syllables in the word's first pronunciation.
-- concreteness: Mean rating of concreteness; from 1 (abstract) to 5 in Brysbaert's norms.
-- is_stopword: Whether a stopword list has the word; NULL if the language has no list.
select
    corpus, word, frequency, normalized_frequency, first_position, entropy,
    pos, pos_source, secondary_pos, pos_count, senses, syllables, concreteness, is_stopword,
    documents
from store.known_words
join (select corpus_id, corpus from store.corpora) using (corpus_id)
