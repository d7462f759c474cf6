-- One row per corpus and column of its documents' metadata.
-- column_name: The column's name, as in --where and --by.
-- type: category, number, date or time.
-- doubts: The types between which the values cannot tell; empty if they can.
-- distinct_values: Number of different values.
-- lowest: The lowest or earliest value, as text; for a category, the first in the alphabet.
-- highest: The highest or latest value, as text.
-- missing: Number of documents with no value.
-- missing_values: The first few texts, such as NA or -99, that were taken for no value.
-- respelled: Number of documents whose label was spelt in a rarer way.
select
    corpus, column_name, type, doubts, distinct_values, lowest, highest, missing, missing_values,
    respelled
from store.document_columns
join store.corpora using (corpus_id)
order by corpus, place
