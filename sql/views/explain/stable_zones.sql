-- One row per ensemble that `analyze zones` has clustered, and cluster of its most stable words.
-- zone: Number of the cluster, from 1 for the largest.
-- cohesion: Share of the zone's pairs of words that one run's own clustering keeps together.
-- examples: Its eight most stable words.
select
    ensemble,
    k,
    zone,
    count(*) as words,
    avg(stability) as mean_stability,
    avg(cohesion) as cohesion,
    array_to_string(list(word order by stability desc, word)[:8], ', ') as examples
from zone_words
group by ensemble, k, zone
