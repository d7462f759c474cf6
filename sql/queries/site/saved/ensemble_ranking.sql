-- Which ensembles are the most stable?
-- Each is ranked only among those that were trained with the same settings.
select
    vary, ensemble, algorithm, dim, runs, words, mean_stability, language_name, setup,
    rank() over (partition by setup order by mean_stability desc) as rank,
    stability_low, stability_high, ensembles.caveat
from ensemble_stability
join ensembles using (ensemble)
join site_ensembles using (ensemble)
where k = :k
order by count(*) over (partition by setup) desc, setup, rank, ensemble
