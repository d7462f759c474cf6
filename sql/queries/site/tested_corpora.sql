-- One row per corpus that has a contrast or a timeline.
with tested as (
    select corpus_id, min(min_count) as min_count
    from (select unnest([corpus_id, other_corpus_id]) as corpus_id, min_count from store.change_designs)
    group by corpus_id
)

select corpus, language, min_count, bool_and(word = lower(word)) as is_lowercased
from store.corpora
join tested using (corpus_id)
join store.corpus_words using (corpus_id)
join store.words using (word_id)
group by all
order by corpus
