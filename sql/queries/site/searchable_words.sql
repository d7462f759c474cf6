-- One row per word that some run, contrast or timeline has, with its highest frequency in their corpora.
with known as (
    select distinct ensemble_id, corpus_id, word_id
    from store.run_words
    join store.runs using (run_id)
    join store.ensembles using (ensemble_id)
    union
    select null, corpus_id, word_id
    from store.change_words
    join store.change_designs using (analysis_id)
)

select word, max(frequency) as frequency, count(ensemble_id) as ensembles
from known
left join store.corpus_words using (corpus_id, word_id)
join store.words using (word_id)
group by word
order by word
