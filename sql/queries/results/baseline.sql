insert into store.baseline_pairs by name select $analysis_id as analysis_id, * from cosines;
