-- One row per ensemble whose figures need a caveat, with its sentences.
with trainings as (
    select
        ensemble_id,
        suited_epochs,
        (settings ->> 'epochs')::integer as epochs,
        case
            when (settings ->> 'batching') = 'cumulative'
                then ((settings ->> 'batches')::integer + 1) / 2
            else 1
        end as repeats
    from store.ensembles
),

sentences as (
    select
        ensemble_id,
        format(
            'Trained too briefly: {} {}, where {} suit this much text. The figures partly show how '
                || 'little the vectors have moved.',
            epochs, case when epochs = 1 then 'epoch' else 'epochs' end, suited_epochs
        ) as sentence
    from trainings
    where 2 * epochs * repeats < suited_epochs
    union all
    select ensemble_id, 'Some of the runs hold the same vectors, which raises stability.'
    from store.runs
    group by ensemble_id
    having count(distinct vectors_file) < count(*)
    union all
    select
        ensemble_id,
        'Many neighbours tie, and every run puts ties in the same order, which raises stability.'
    from store.ensemble_scores
    group by ensemble_id
    having max(tied_share) > 0.1
)

select ensemble_id, string_agg(sentence, ' ' order by sentence desc) as caveat
from sentences
group by ensemble_id
