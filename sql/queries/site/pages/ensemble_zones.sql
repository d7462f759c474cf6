-- An ensemble's stable zones
-- Its most stable words by cluster, with each cluster's cohesion from run to run.
select ensemble, zone, zones.cohesion, word, stability
from zone_words
join stable_zones as zones using (ensemble, k, zone)
where ensemble = :ensemble
order by zone, stability desc, word
