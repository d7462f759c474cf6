-- One row per ensemble, k and covered pair of a word similarity benchmark. The more stable word is first.
-- item: Number of the pair within the benchmark, from 1.
-- word_a: The more stable word.
-- word_b: The less stable word.
-- stability_a: Stability of the more stable word.
-- stability_b: Stability of the less stable word.
-- frequency: Occurrences of the rarer word in the corpus.
-- rating: The human rating, scaled so that the benchmark's run from 0 to 1.
-- mean_cosine: The words' cosine, averaged over the runs.
-- cosine_std_dev: Standard deviation of their cosine over the runs.
-- error: Distance between the mean cosine and the rating.
-- rank_error: Distance between the pair's two ranks, as a share of the pairs. It ignores the scale
--   of the cosines, and is about 0.33 by chance.
with ratings as (
    select
        benchmark_id, item,
        (rating - min(rating) over whole) / (max(rating) over whole - min(rating) over whole) as rating
    from store.benchmark_items
    where rating is not null
    window whole as (partition by benchmark_id)
),

errors as (
    select
        *,
        abs(
            (rank() over by_cosine + count(*) over by_cosine)
            - (rank() over by_rating + count(*) over by_rating)
        ) / 2 / count(*) over (partition by analysis_id) as rank_error
    from store.rated_words
    join store.named_evaluations using (analysis_id)
    join ratings using (benchmark_id, item)
    window
        by_cosine as (partition by analysis_id order by mean_cosine),
        by_rating as (partition by analysis_id order by rating)
),

described as (
    select ensemble_id, k, word_id, word, stability, frequency
    from store.stabilities
    join store.ensembles using (ensemble_id)
    join store.words using (word_id)
    left join store.corpus_words using (corpus_id, word_id)
)

select
    ensemble, benchmark, one.k, item,
    case when one.stability >= two.stability then one.word else two.word end as word_a,
    case when one.stability >= two.stability then two.word else one.word end as word_b,
    greatest(one.stability, two.stability) as stability_a,
    least(one.stability, two.stability) as stability_b,
    least(one.frequency, two.frequency) as frequency,
    rating, mean_cosine, cosine_std_dev,
    abs(mean_cosine - rating) as error,
    rank_error
from errors
join described as one on one.ensemble_id = errors.ensemble_id and one.word_id = errors.word_id
join described as two
    on two.ensemble_id = errors.ensemble_id and two.word_id = other_word_id and two.k = one.k
