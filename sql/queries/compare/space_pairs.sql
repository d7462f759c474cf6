select * exclude (analysis_id, ensemble_id, other_ensemble_id)
from store.space_pairs
where analysis_id = $analysis_id
order by run_a, run_b
