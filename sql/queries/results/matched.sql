insert into store.matched_runs by name select $analysis_id as analysis_id, * from runs;
