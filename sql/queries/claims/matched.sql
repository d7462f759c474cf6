select vectors_file from store.matched_runs where analysis_id = $analysis_id order by run
