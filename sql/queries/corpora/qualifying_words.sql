select count(*)
from store.corpus_words
where corpus_id = $corpus_id and frequency >= $min_count
