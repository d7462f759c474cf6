-- One row per ensemble, k and 5-point band of stability that holds a word.
-- min_stability: Lower edge of the band, included. The last band includes 1.
-- share: Share of the ensemble's scored words, from 0 to 1.
with banded as (
    -- The nudge keeps a value on an edge, such as 0.15, from rounding into the band below.
    select ensemble_id, k, least(floor(stability * 20 + 1e-9), 19) / 20 as min_stability
    from store.stabilities
)

select
    ensemble,
    k,
    min_stability,
    count(*) as words,
    count(*) / sum(count(*)) over (partition by ensemble, k) as share
from banded
join store.ensembles using (ensemble_id)
group by ensemble, k, min_stability
