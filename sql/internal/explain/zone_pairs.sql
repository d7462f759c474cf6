-- One row per analysis of zones and pair of runs: how many pairs of words each clusters together.
with labels as (
    select analysis_id, word_id, unnest(run_zones) as zone, generate_subscripts(run_zones, 1) as run
    from store.zone_words
),

cells as (
    select analysis_id, a.run as run_a, b.run as run_b, count(*) as n
    from labels as a
    join labels as b using (analysis_id, word_id)
    where a.run <= b.run
    group by analysis_id, a.run, b.run, a.zone, b.zone
),

together as (
    select analysis_id, run_a, run_b, sum(n) as words, sum(n * (n - 1) / 2) as pairs
    from cells
    group by all
)

select
    across.analysis_id,
    across.run_a,
    across.run_b,
    across.words * (across.words - 1) / 2 as all_pairs,
    across.pairs as in_both,
    a.pairs as in_a,
    b.pairs as in_b
from together as across
join together as a
    on across.analysis_id = a.analysis_id and a.run_a = across.run_a and a.run_b = across.run_a
join together as b
    on across.analysis_id = b.analysis_id and b.run_a = across.run_b and b.run_b = across.run_b
where across.run_a < across.run_b
