-- Stores nothing if another command has removed the corpus, or got there first.
insert into store.entropies
select corpus_id, word_id, entropy
from measured
join store.words using (word)
join (select corpus_id from store.corpora where corpus_id = $corpus_id) on true
where corpus_id not in (select corpus_id from store.entropies)
order by word_id
