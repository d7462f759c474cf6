-- The corpora are of one language, so they agree on each word.
select distinct word_id, feature, number, category
from store.custom_features
semi join chosen using (word_id)
where corpus_id in (select unnest($corpus_ids))
