-- One row per bin of each distribution that paraphrase_separation sums up.
-- pairs: Number of pairs of phrases.
-- share: The bin's share of its distribution.
with counted as (
    select * exclude (cosine), store.cosine_bin(cosine) as min_cosine, count(*) as pairs
    from store.phrase_groups
    group by all
)

select *, pairs / sum(pairs) over (partition by paraphrases, encoder, layer, pair_group) as share
from counted
