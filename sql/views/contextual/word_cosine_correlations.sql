-- One row per paraphrase set, encoder, layer, group of words and what their cosine is ranked against.
-- variable: distance (in words, between the two places), senses, or PPDB score.
with long as (
    select
        paraphrases, encoder, layer, word_group, cosine,
        unnest(['distance', 'senses', 'PPDB score']) as variable,
        unnest([distance, senses, ppdb_score]) as value
    from store.word_layers
),

ranked as (
    select
        *,
        -- The first and the last place among equals: twice the mid-rank.
        rank() over by_cosine + count(*) over by_cosine as cosine_rank,
        rank() over by_value + count(*) over by_value as value_rank
    from long
    where value is not null and cosine is not null
    window
        by_cosine as (partition by paraphrases, encoder, layer, word_group, variable order by cosine),
        by_value as (partition by paraphrases, encoder, layer, word_group, variable order by value)
)

select
    paraphrases, encoder, layer, word_group, variable,
    count(*) as word_pairs,
    store.correlation(cosine_rank, value_rank) as spearman
from ranked
group by all
