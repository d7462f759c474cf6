-- One row per paraphrase set, encoder, layer and group of pairs: paraphrases against random pairs.
-- pairs: Number of pairs of phrases.
-- above_random: Chance that a pair of this group has a higher cosine than a random pair: the area
--   under the ROC curve.
with marked as (
    -- A number to sum, since a window with a filter is ten times as slow.
    select *, (pair_group = 'random')::integer as is_random from store.phrase_groups
),

placed as (
    select
        *,
        sum(is_random) over (layers order by cosine) as randoms_up_to,
        sum(is_random) over (partition by paraphrases, encoder, layer, cosine) as randoms_equal,
        sum(is_random) over layers as randoms
    from marked
    window layers as (partition by paraphrases, encoder, layer)
)

select
    paraphrases, encoder, layer, pair_group,
    count(*) as pairs,
    avg(cosine) as mean_cosine,
    stddev_samp(cosine) as cosine_std_dev,
    avg((randoms_up_to - randoms_equal / 2) / nullif(randoms, 0)) as above_random
from placed
group by all
