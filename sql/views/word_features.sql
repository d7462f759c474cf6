-- One row per corpus and word.
-- first_position: Share of the corpus's sentences that come before the word's first use.
select corpus, word, frequency, first_sentence / sentences as first_position, pos
from store.corpus_words
join store.corpora using (corpus_id)
join store.words using (word_id)
