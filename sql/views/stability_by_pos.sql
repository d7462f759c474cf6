-- One row per ensemble, k and part of speech. Parts of speech differ in frequency, so compare them
-- by adjusted_stability.
-- lower_quartile: The stability that a quarter of the words fall below.
-- upper_quartile: The stability that a quarter of the words exceed.
-- median_frequency: Median of the words' occurrences.
-- adjusted_stability: The ensemble's mean stability, plus how far these words lie above other words
--   of like frequency. NULL without a corpus.
-- std_error: Its standard error over the words; NULL under three words.
-- adjusted_low: Lower end of its 95% interval.
-- adjusted_high: Upper end of that interval.
-- pos_source: Where the tags come from: corpus (its own), lexicon, or built-in (an English guess).
with adjusted as (
    select
        *,
        case when frequency is not null then
            stability
                - avg(stability) over (partition by ensemble_id, k, store.doubling_band(frequency))
                + avg(stability) over (partition by ensemble_id, k)
        end as at_like_frequency
    from store.scored_words
),

tags as (
    select
        ensemble_id,
        k,
        pos,
        count(*) as words,
        avg(stability) as mean_stability,
        quantile_cont(stability, 0.25) as lower_quartile,
        median(stability) as median_stability,
        quantile_cont(stability, 0.75) as upper_quartile,
        median(frequency) as median_frequency,
        avg(at_like_frequency) as adjusted_stability,
        case when words >= 3 then stddev_samp(at_like_frequency) / sqrt(words) end as std_error,
        string_agg(distinct pos_source, ', ' order by pos_source) as pos_source
    from adjusted
    group by ensemble_id, k, pos
)

select
    ensemble,
    tags.* exclude (ensemble_id),
    adjusted_stability - store.t_quantile(words - 1) * std_error as adjusted_low,
    adjusted_stability + store.t_quantile(words - 1) * std_error as adjusted_high
from tags
join store.ensembles using (ensemble_id)
