select * exclude (ensemble_a, ensemble_b)
from space_measures
where ensemble_a = $a and ensemble_b = $b
order by run_a, run_b
