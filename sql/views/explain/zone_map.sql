-- One row per ensemble that `analyze zones` has clustered, word among its most stable, and run: the
-- word's place on that run's map. Distances follow those of the cosines; the axes mean nothing.
-- There is no map of over 1,000 words.
-- zone: The word's cluster by the mean cosine over all runs, from 1 for the largest.
-- x: The place from left to right.
-- y: The place from bottom to top.
with places as (
    select
        analysis_id, word_id, zone, stability,
        unnest(run_places) as place, generate_subscripts(run_places, 1) as run
    from store.zone_words
)

select subject as ensemble, k, zone, word, stability, run, place[1] as x, place[2] as y
from places
join store.explanations using (analysis_id)
join store.words using (word_id)
