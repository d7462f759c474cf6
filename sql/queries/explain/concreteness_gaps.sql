with ranked as (
    select
        *,
        rank() over by_gap + count(*) over by_gap as gap_rank,
        rank() over by_spread + count(*) over by_spread as spread_rank
    from pairs
    window
        by_gap as (partition by place order by gap),
        by_spread as (partition by place order by spread)
),

neighborhoods as (
    select
        place,
        count(*) as neighbors,
        sum(rating * runs) / sum(runs) as neighbor_concreteness,
        if(count(*) >= 5, store.correlation(gap_rank, spread_rank), null) as gap_correlation
    from ranked
    group by place
)

select
    word_id, frequency, stability, concreteness,
    coalesce(neighbors, 0) as rated_neighbors, neighbor_concreteness, gap_correlation
from nouns
left join neighborhoods using (place)
