-- One row per ensemble, k, frequency band and 5-point band of stability that holds a word.
-- min_frequency: Lowest frequency of the band, a power of two. The band ends below twice that.
-- min_stability: Lower edge of the stability band, included. The last band includes 1.
-- share: Share of the frequency band's words, from 0 to 1.
with banded as (
    select
        ensemble_id,
        k,
        store.doubling_band(frequency) as min_frequency,
        -- The nudge keeps a value on an edge, such as 0.15, from rounding into the band below.
        least(floor(stability * 20 + 1e-9), 19) / 20 as min_stability
    from store.scored_words
    where frequency is not null
)

select
    ensemble,
    k,
    min_frequency,
    min_stability,
    count(*) as words,
    count(*) / sum(count(*)) over (partition by ensemble, k, min_frequency) as share
from banded
join store.ensembles using (ensemble_id)
group by ensemble, k, min_frequency, min_stability
