-- One row per ensemble that `analyze k` has measured, and ordered pair of values of k.
-- against: The other ensemble, where overlap is between two and not within one.
-- k_a: The first value of k.
-- k_b: The second value of k.
-- pearson: Pearson's correlation between the words' stabilities at the two values.
-- spearman: Spearman's rank correlation between them.
with ranked as (
    select *, rank() over ties + count(*) over ties as twice_mid_rank
    from store.k_stabilities
    window ties as (partition by analysis_id, k order by stability)
)

select
    subject as ensemble,
    settings ->> 'against' as against,
    a.k as k_a,
    b.k as k_b,
    count(*) as words,
    store.correlation(a.stability, b.stability) as pearson,
    store.correlation(a.twice_mid_rank, b.twice_mid_rank) as spearman
from ranked as a
join ranked as b using (analysis_id, word_id)
join store.analyses using (analysis_id)
group by ensemble, against, k_a, k_b
