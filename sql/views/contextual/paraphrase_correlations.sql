-- One row per paraphrase set, encoder, layer and group of pairs: how well cosines follow ratings.
-- encoder: Name of the model or of the static ensemble; or PPDB, for its own score.
-- encoder_kind: contextual, static or score.
-- layer: Layer from 0, the embeddings. NULL for layers 1 and up concatenated, and for other kinds.
-- length_group: all; short, medium or long (a mean length under 2.5 words, under 4, from 4); one word;
--   or one piece (both phrases are single word pieces).
-- pairs: Number of rated pairs; for a static ensemble, those with a known word on each side.
-- mean_rating: Mean human rating of those pairs.
-- spearman: Rank correlation of cosine and rating; for a static ensemble, the mean of its runs.
-- spearman_std_dev: Standard deviation over a static ensemble's runs.
with rated as (
    select
        paraphrase_set_id, pair, phrase_a, phrase_b, rating,
        (len(string_split(phrase_a, ' ')) + len(string_split(phrase_b, ' '))) / 2 as mean_words
    from store.paraphrase_pairs
    where rating is not null
),

-- PPDB's ratings come without its scores, so these are taken from any set that has the pair.
known_scores as (
    select phrase_a, phrase_b, max(ppdb_score) as score
    from store.paraphrase_pairs
    where ppdb_score is not null
    group by all
),

predictions as (
    select
        paraphrases, encoder, 'contextual' as encoder_kind, layer, 1 as run, paraphrase_set_id, pair,
        cosine as score, pieces_a = 1 and pieces_b = 1 as is_one_piece
    from store.phrase_layers
    union all
    select
        paraphrases, ensemble, 'static', null, generate_subscripts(cosines, 1), paraphrase_set_id,
        pair, unnest(cosines), false
    from store.baseline_pairs
    join store.ensembles using (ensemble_id)
    join store.paraphrase_sets using (paraphrase_set_id)
    union all
    select paraphrases, 'PPDB', 'score', null, 1, paraphrase_set_id, pair, score, false
    from rated
    join known_scores using (phrase_a, phrase_b)
    join store.paraphrase_sets using (paraphrase_set_id)
),

grouped as (
    select
        paraphrases, encoder, encoder_kind, layer, run, score, rating,
        unnest([
            'all',
            case when mean_words < 2.5 then 'short' when mean_words < 4 then 'medium' else 'long' end,
            case when mean_words = 1 then 'one word' end,
            case when is_one_piece then 'one piece' end
        ]) as length_group
    from predictions
    join rated using (paraphrase_set_id, pair)
),

ranked as (
    select
        *,
        -- The first and the last place among equals: twice the mid-rank.
        rank() over by_score + count(*) over by_score as score_rank,
        rank() over by_rating + count(*) over by_rating as rating_rank
    from grouped
    where length_group is not null and score is not null
    window
        by_score as (
            partition by paraphrases, encoder, encoder_kind, layer, run, length_group order by score
        ),
        by_rating as (
            partition by paraphrases, encoder, encoder_kind, layer, run, length_group order by rating
        )
),

by_run as (
    select
        paraphrases, encoder, encoder_kind, layer, run, length_group,
        count(*) as pairs,
        avg(rating) as mean_rating,
        store.correlation(score_rank, rating_rank) as spearman
    from ranked
    group by all
)

select
    paraphrases, encoder, encoder_kind, layer, length_group,
    max(pairs) as pairs,
    avg(mean_rating) as mean_rating,
    avg(spearman) as spearman,
    stddev_samp(spearman) as spearman_std_dev
from by_run
group by paraphrases, encoder, encoder_kind, layer, length_group
