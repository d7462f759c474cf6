-- One row per study, language, k and 5-point band of stability that holds a word.
-- min_stability: Lower edge of the band, included. The last band includes 1.
-- share: Share of the scored words, from 0 to 1, with each corpus weighted alike.
with bands as (
    select study, iso639_3, k, min_stability, sum(share) as share
    from store.translation_histogram
    group by all
)

select
    study,
    iso639_3,
    language_name,
    k,
    min_stability,
    share / sum(share) over (partition by study, iso639_3, k) as share
from bands
join store.wals_matches using (iso639_3)
