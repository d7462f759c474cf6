-- One row per ensemble of a study whose corpus has a language.
select
    ensemble,
    settings,
    ks,
    is_measured,
    sentences,
    (select count(*) from store.runs where runs.ensemble_id = ensembles.ensemble_id) as runs
from study_ensembles
join store.ensembles using (ensemble)
join store.corpora using (corpus_id)
where study = $study and language is not null
order by ensemble
