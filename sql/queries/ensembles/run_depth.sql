select max(rank) from store.neighbors where run_id = $run_id
