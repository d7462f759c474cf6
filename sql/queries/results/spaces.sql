insert into store.space_pairs by name select $analysis_id as analysis_id, * from measures;
