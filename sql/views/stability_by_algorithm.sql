-- One row per study, k and ordered pair of setups that have other algorithms but the same dimension,
-- window and kind of variation; and per setup with itself, within each ensemble. A row is the mean
-- over the corpora that have both.
-- algorithm_a: The first algorithm.
-- algorithm_b: The second algorithm.
-- mean_stability: Mean of the pairs' stability, from 0 to 1.
-- dim: Number of dimensions of both.
-- window_size: Context words on each side, in both.
select
    study,
    k,
    a.vary,
    a.algorithm as algorithm_a,
    b.algorithm as algorithm_b,
    count(*) as pairs,
    avg(mean_stability) as mean_stability,
    avg(floor) as floor,
    a.dim,
    a.window_size,
    a.setup as setup_a,
    b.setup as setup_b
from ensemble_pairs
join ensembles as a on ensemble_a = a.ensemble
join ensembles as b on ensemble_b = b.ensemble
where (a.corpus, a.vary, a.dim, a.window_size) = (b.corpus, b.vary, b.dim, b.window_size)
    and (a.algorithm != b.algorithm or ensemble_a = ensemble_b)
group by all
