-- The words that every run of an ensemble has, commonest first.
with own_runs as (
    select run_id from store.runs where ensemble_id = $ensemble_id
),

shared as (
    select word_id
    from store.run_words
    join own_runs using (run_id)
    group by word_id
    having count(*) = (select count(*) from own_runs)
),

frequencies as (
    select word_id, frequency
    from store.corpus_words
    join store.ensembles using (corpus_id)
    where ensemble_id = $ensemble_id
)

select word, word_id
from shared
join store.words using (word_id)
left join frequencies using (word_id)
order by frequency desc nulls last, word
