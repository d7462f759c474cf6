-- One row per study, k, setup and ordered pair of corpora that were both trained with it.
-- corpus_a: The first corpus.
-- corpus_b: The second corpus.
-- mean_stability: Mean of the pairs' stability, from 0 to 1.
select
    study,
    k,
    a.algorithm,
    a.vary,
    a.corpus as corpus_a,
    b.corpus as corpus_b,
    count(*) as pairs,
    avg(mean_stability) as mean_stability,
    avg(floor) as floor,
    a.setup
from ensemble_pairs
join ensembles as a on ensemble_a = a.ensemble
join ensembles as b on ensemble_b = b.ensemble
where a.setup = b.setup
    and a.corpus is not null
    and b.corpus is not null
    and (a.corpus != b.corpus or ensemble_a = ensemble_b)
group by all
