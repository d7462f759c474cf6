-- One row per ensemble, k and numeric feature: how the feature alone goes with stability, over the
-- scored words for which it is known.
-- feature: A column of word_features or of a user's table; log_frequency, to base 10; or norm or
--   nearest_similarity, as means over the runs.
-- pearson: Pearson's correlation with stability.
-- spearman: Spearman's rank correlation with stability.
-- slope: Stability gained for each unit of the feature, by least squares.
-- intercept: That line's stability where the feature is zero.
-- r2: Share of the variance of stability that the line explains.
with run_means as (
    select ensemble_id, word_id, avg(norm) as norm, avg(nearest_similarity) as nearest_similarity
    from store.run_words
    join store.runs using (run_id)
    semi join store.stabilities using (ensemble_id)
    group by all
),

custom as materialized (
    select corpus_id, word_id, feature, number, -dense_rank() over (order by feature) as feature_id
    from store.custom_features
    where number is not null
),

-- Features go by number until the end, since numbers sort and join faster than names.
names as (
    select unnest(range(9)) as feature_id, unnest([
        'log_frequency', 'first_position', 'entropy', 'pos_count', 'senses', 'syllables',
        'concreteness', 'norm', 'nearest_similarity'
    ]) as feature
    union
    select feature_id, feature from custom
),

built_in as (
    select ensemble_id, k, stability, unnest(range(9)) as feature_id, unnest([
        log10(frequency), first_position, entropy, pos_count, senses, syllables,
        concreteness, norm, nearest_similarity
    ]) as value
    from run_means
    join store.stabilities using (ensemble_id, word_id)
    join store.ensembles using (ensemble_id)
    left join store.known_words using (corpus_id, word_id)
),

points as materialized (
    from built_in where value is not null
    union all
    select ensemble_id, k, stability, feature_id, number
    from custom
    join store.ensembles using (corpus_id)
    join store.stabilities using (ensemble_id, word_id)
),

-- A rank here is the first and the last place of a tie, added. Stability has few values, so they
-- are counted and not sorted.
stability_ranks as (
    select ensemble_id, k, feature_id, stability, 2 * sum(count(*)) over up - count(*) + 1 as rank
    from points
    group by ensemble_id, k, feature_id, stability
    window up as (partition by ensemble_id, k, feature_id order by stability)
),

ranked as (
    select points.*, rank::double as stability_rank, rank() over up + count(*) over up as value_rank
    from points
    join stability_ranks using (ensemble_id, k, feature_id, stability)
    window up as (partition by ensemble_id, k, feature_id order by value)
),

fits as (
    select
        ensemble_id,
        k,
        feature_id,
        count(*) as words,
        store.correlation(value, stability) as pearson,
        store.correlation(value_rank, stability_rank) as spearman,
        case when min(value) < max(value) then regr_slope(stability, value) end as slope,
        avg(stability) - slope * avg(value) as intercept
    from ranked
    group by ensemble_id, k, feature_id
)

select ensemble, k, feature, words, pearson, spearman, slope, intercept, pearson * pearson as r2
from fits
join names using (feature_id)
join store.ensembles using (ensemble_id)
