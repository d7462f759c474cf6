-- How far two runs agree on the zones
-- The adjusted Rand index over all pairs of runs: 0 by chance, 1 for the same groups.
select avg(adjusted_rand) as mean, min(adjusted_rand) as lowest, max(adjusted_rand) as highest
from zone_agreement
where ensemble = :ensemble
