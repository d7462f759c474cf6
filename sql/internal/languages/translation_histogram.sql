-- One row per study, corpus, k and 5-point band of stability that holds a word.
with bands as (
    select study, iso639_3, corpus, k, min_stability, sum(share) as share
    from store.language_ensembles
    join store.ensembles using (ensemble_id)
    join stability_histogram using (ensemble)
    group by all
)

select * replace (share / sum(share) over (partition by study, corpus, k) as share)
from bands
