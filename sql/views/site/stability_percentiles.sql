-- One row per ensemble, k, frequency band and value of stability: where a word stands among words
-- of like frequency.
-- min_frequency: Lowest frequency of the band, a power of two. The band ends below twice that.
--   0 holds the words whose frequency is unknown.
-- words: Number of the band's words that have exactly this stability.
-- words_below: Number of the band's words that are less stable.
-- band_words: Number of words in the band.
with counted as (
    select
        ensemble_id,
        k,
        coalesce(store.doubling_band(frequency), 0) as min_frequency,
        stability,
        count(*) as words
    from store.scored_words
    group by all
)

select
    ensemble,
    k,
    min_frequency,
    stability,
    words,
    (sum(words) over (band order by stability) - words)::bigint as words_below,
    (sum(words) over band)::bigint as band_words
from counted
join store.ensembles using (ensemble_id)
window band as (partition by ensemble_id, k, min_frequency)
