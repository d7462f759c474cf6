-- Which ensembles are the most stable?
-- Only those whose runs vary in the same way can be fairly compared.
select vary, ensemble, algorithm, dim, runs, words, mean_stability
from ensemble_stability
join ensembles using (ensemble)
where k = :k
order by vary, mean_stability desc
