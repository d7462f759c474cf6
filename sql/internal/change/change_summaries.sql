-- One row per contrast or timeline, with counts of its words.
with counts as (
    select
        analysis_id,
        count(q_value) as tested_words,
        count(*) filter (store.is_significant(q_value)) as changed_words,
        count(*) filter (shape = 'break') as breaks,
        count(*) filter (shape = 'drift') as drifts,
        -- A word in which nothing could be detected counts as the highest.
        nullif(quantile_disc(coalesce(detectable_change, 'inf'), 0.5) filter (q_value is not null), 'inf')
            as median_detectable_change
    from store.change_words
    group by analysis_id
)

from store.named_designs join counts using (analysis_id)
