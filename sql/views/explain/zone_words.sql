-- One row per ensemble that `analyze zones` has clustered, and word among its most stable.
-- zone: The word's cluster by the mean cosine over all runs, from 1 for the largest.
-- cohesion: Share of the zone's other words that one run's own clustering keeps with this word,
--   as a mean over the runs; NULL in a zone of one word.
with labels as (
    select
        analysis_id, word_id, stability, zone,
        unnest(run_zones) as run_zone, generate_subscripts(run_zones, 1) as run
    from store.zone_words
),

company as (
    select
        *,
        count(*) over (partition by analysis_id, run, zone, run_zone) - 1 as kept,
        count(*) over (partition by analysis_id, run, zone) - 1 as others
    from labels
)

select subject as ensemble, k, zone, word, stability, avg(kept / nullif(others, 0)) as cohesion
from company
join store.explanations using (analysis_id)
join store.words using (word_id)
group by subject, k, zone, word, stability
