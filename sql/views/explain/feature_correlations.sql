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

-- The same words are scored at every k, so a feature's values are ranked once for them all.
scored as materialized (
    select ensemble_id, corpus_id, word_id, norm, nearest_similarity
    from run_means
    semi join store.stabilities using (ensemble_id, word_id)
    join store.ensembles using (ensemble_id)
),

built_in as (
    select ensemble_id, word_id, unnest(range(9))::smallint as feature_id, unnest([
        log10(frequency), first_position, entropy, pos_count, senses, syllables,
        concreteness, norm, nearest_similarity
    ]) as value
    from scored
    left join store.known_words using (corpus_id, word_id)
),

known as (
    from built_in where value is not null
    union all
    select ensemble_id, word_id, feature_id::smallint, number
    from custom
    join scored using (corpus_id, word_id)
),

-- A rank here is the first and the last place of a tie, added.
value_ranks as (
    select *, rank() over up + count(*) over up as value_rank
    from known
    window up as (partition by ensemble_id, feature_id order by value)
),

-- Stability has few values, so the words are summed for each before it is ranked.
cells as (
    select
        ensemble_id, k, feature_id, stability,
        count(*) as n,
        avg(value) as mean,
        var_pop(value) as variance,
        avg(value_rank) as mean_rank,
        var_pop(value_rank) as rank_variance
    from value_ranks
    join store.stabilities using (ensemble_id, word_id)
    group by all
),

offsets as (
    select
        *,
        stability - sum(n * stability) over whole / sum(n) over whole as y,
        mean - sum(n * mean) over whole / sum(n) over whole as x,
        2 * sum(n) over (whole order by stability) - n - sum(n) over whole as y_rank,
        mean_rank - 1 - sum(n) over whole as x_rank
    from cells
    window whole as (partition by ensemble_id, k, feature_id)
),

fits as (
    select
        ensemble_id,
        k,
        feature_id,
        sum(n)::bigint as words,
        -- Ranks are whole numbers, so they tell a constant exactly.
        nullif(sum(n * (rank_variance + x_rank * x_rank)), 0) as x_rank_squares,
        nullif(sum(n * y_rank * y_rank), 0) as y_rank_squares,
        case when x_rank_squares > 0 then sum(n * x * y) / sum(n * (variance + x * x)) end as slope,
        case when y_rank_squares > 0
            then slope * sqrt(sum(n * (variance + x * x)) / sum(n * y * y))
        end as pearson,
        sum(n * x_rank * y_rank) / sqrt(x_rank_squares * y_rank_squares) as spearman,
        (sum(n * stability) - slope * sum(n * mean)) / sum(n) as intercept
    from offsets
    group by ensemble_id, k, feature_id
)

select ensemble, k, feature, words, pearson, spearman, slope, intercept, pearson * pearson as r2
from fits
join names using (feature_id)
join store.ensembles using (ensemble_id)
