-- One row per encoding, pair and layer. The layer is NULL for all concatenated.
with unnested as (
    select
        paraphrases, encoder, layers, paraphrase_set_id, pair, pieces_a, pieces_b,
        generate_subscripts(cosines, 1) - 1 as place,
        unnest(cosines) as cosine,
        unnest(random_cosines) as random_cosine,
        unnest(intra_similarities) as intra_similarity,
        unnest(random_word_cosines) as random_word_cosine
    from store.encoded_pairs
    join store.complete_encodings using (analysis_id)
)

select * exclude (place, layers), nullif(place, layers + 1)::integer as layer
from unnested
