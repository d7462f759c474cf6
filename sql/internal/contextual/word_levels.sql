-- One row per pair of words, layer and breakdown that applies to it. Levels sort as text.
with levelled as (
    select
        paraphrases, encoder, layer, word_group, cosine,
        unnest(['all', 'alignment', 'distance', 'senses', 'word class', 'punctuation']) as breakdown,
        unnest([
            'all',
            case is_one_to_one when true then 'one to one' when false then 'not one to one' end,
            case when distance < 6 then distance::varchar else '6 or more' end,
            case
                when senses = 1 then '1'
                when senses <= 3 then '2 to 3'
                when senses <= 7 then '4 to 7'
                when senses > 7 then '8 or more'
            end,
            word_class,
            case when is_same and word_class = 'punctuation' then word_a end
        ]) as level
    from store.word_layers
)

select * from levelled where level is not null and cosine is not null
