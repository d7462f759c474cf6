-- One row per encoding, layer and cosine of two phrases: those of the set, and those drawn.
with both_kinds as (
    select
        paraphrases, encoder, layer,
        unnest([
            case when is_paraphrase is false then 'not paraphrases' else 'paraphrases' end, 'random'
        ]) as pair_group,
        unnest([cosine, random_cosine]) as cosine
    from store.phrase_layers
    join store.paraphrase_pairs using (paraphrase_set_id, pair)
)

select * from both_kinds where cosine is not null
