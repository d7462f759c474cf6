-- One row per corpus, word and column of a user's table that has the word.
-- feature: The lexicon's name, a dot, and the column's name.
-- number: The value, in a column of numbers; their mean if the table repeats the word.
-- category: The value, in a column of text.
select corpus, word, feature, number, category
from store.custom_features
join store.corpora using (corpus_id)
join store.words using (word_id)
