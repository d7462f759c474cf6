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
    group by all
),

built_in as (
    select
        ensemble_id,
        word_id,
        log10(frequency) as log_frequency,
        first_position,
        entropy,
        pos_count::double as pos_count,
        senses::double as senses,
        syllables::double as syllables,
        concreteness,
        norm,
        nearest_similarity
    from run_means
    join store.ensembles using (ensemble_id)
    left join store.known_words using (corpus_id, word_id)
),

features as (
    select ensemble_id, word_id, feature, value
    from built_in
    unpivot (value for feature in (
        log_frequency, first_position, entropy, pos_count, senses, syllables, concreteness,
        norm, nearest_similarity
    ))
    union all
    select ensemble_id, word_id, feature, number
    from store.custom_features
    join store.ensembles using (corpus_id)
    where number is not null
),

-- The first and the last place of a tie, added: twice its mid-rank.
ranked as (
    select
        ensemble,
        k,
        feature,
        value,
        stability,
        rank() over by_value + count(*) over by_value as value_rank,
        rank() over by_stability + count(*) over by_stability as stability_rank
    from features
    join store.stabilities using (ensemble_id, word_id)
    join store.ensembles using (ensemble_id)
    window
        by_value as (partition by ensemble, k, feature order by value),
        by_stability as (partition by ensemble, k, feature order by stability)
)

select
    ensemble,
    k,
    feature,
    count(*) as words,
    store.correlation(value, stability) as pearson,
    store.correlation(value_rank, stability_rank) as spearman,
    if(min(value) < max(value), regr_slope(stability, value), null) as slope,
    avg(stability) - slope * avg(value) as intercept,
    pearson * pearson as r2
from ranked
group by ensemble, k, feature
