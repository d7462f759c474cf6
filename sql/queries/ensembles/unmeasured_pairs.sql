-- One row per k and pair of a study's ensembles in one language that has no stability yet.
with members as (
    select study_id, ensemble_id, language, unnest(ks) as k
    from store.study_ensembles
    join store.ensembles using (ensemble_id)
    left join store.corpora using (corpus_id)
    where is_measured
),

wanted as (
    select distinct a.ensemble_id, b.ensemble_id as other_ensemble_id, k
    from members as a
    join members as b using (study_id, k)
    where a.ensemble_id < b.ensemble_id and coalesce(a.language = b.language, true)
)

select *
from wanted
anti join store.pairs using (ensemble_id, other_ensemble_id, k)
order by all
