-- One row per word that some run has, with its highest frequency in those runs' corpora.
with known as (
    select distinct ensemble_id, word_id
    from store.run_words
    join store.runs using (run_id)
)

select word, max(frequency) as frequency, count(*) as ensembles
from known
join store.ensembles using (ensemble_id)
left join store.corpus_words using (corpus_id, word_id)
join store.words using (word_id)
group by word
order by word
