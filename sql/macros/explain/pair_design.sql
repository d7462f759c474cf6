-- One row per word that all of a study's runs have, and ordered pair of its ensembles, at a stored k:
-- what `analyze pairs` fits, before categories become columns and unknowns are filled. It has no
-- rows for an unknown study, or at a k that is not stored.
-- stability: Mean overlap between a run of one and a run of the other; within, for one ensemble.
create macro pair_design(study_name, at_k) as table

with ordered as (
    select
        case when copy = 1 then a_id else b_id end as first_id,
        case when copy = 1 then b_id else a_id end as second_id,
        *
    from store.pair_rows(study_name, at_k)
    join (values (1), (2)) as orders (copy) on copy <= copies
),

named as (
    select ensemble_id, ensemble, corpus, settings ->> 'algorithm' as algorithm
    from store.ensembles
    left join store.corpora using (corpus_id)
)

select
    a.ensemble as ensemble_a,
    b.ensemble as ensemble_b,
    words.* exclude (word_id, corpus_id),
    a.corpus as corpus_a,
    b.corpus as corpus_b,
    a.algorithm as algorithm_a,
    b.algorithm as algorithm_b,
    ordered.* exclude (first_id, second_id, a_id, b_id, word_id, copy, copies)
from ordered
join store.study_words(study_name) as words using (word_id)
join named as a on first_id = a.ensemble_id
join named as b on second_id = b.ensemble_id
