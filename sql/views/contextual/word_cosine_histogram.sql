-- One row per bin of each distribution that word_cosine_breakdowns sums up.
-- share: The bin's share of its distribution.
with counted as (
    select * exclude (cosine), store.cosine_bin(cosine) as min_cosine, count(*) as word_pairs
    from store.word_levels
    group by all
)

select
    *,
    word_pairs / sum(word_pairs)
        over (partition by paraphrases, encoder, layer, word_group, breakdown, level) as share
from counted
