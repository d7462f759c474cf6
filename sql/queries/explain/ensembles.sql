select
    ensembles.*,
    corpus,
    language,
    (select count(*) from store.runs where runs.ensemble_id = ensembles.ensemble_id) as runs
from store.ensembles
left join store.corpora using (corpus_id)
where ensemble in (select unnest($names))
order by ensemble_id
