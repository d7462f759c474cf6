-- One row per study, k, kind of variation and ordered pair of algorithms. Two algorithms are
-- compared on the same corpus, dimension and window, whatever their other settings; an algorithm
-- with itself, within each ensemble.
-- algorithm_a: The first algorithm.
-- algorithm_b: The second algorithm.
-- mean_stability: Mean of the pairs' stability, from 0 to 1.
select
    study,
    k,
    a.vary,
    a.algorithm as algorithm_a,
    b.algorithm as algorithm_b,
    count(*) as pairs,
    avg(mean_stability) as mean_stability,
    avg(floor) as floor
from ensemble_pairs
join ensembles as a on ensemble_a = a.ensemble
join ensembles as b on ensemble_b = b.ensemble
where (a.corpus, a.vary, a.dim, a.window_size) = (b.corpus, b.vary, b.dim, b.window_size)
    and (a.algorithm != b.algorithm or ensemble_a = ensemble_b)
group by all
