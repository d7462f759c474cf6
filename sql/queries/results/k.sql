insert into store.k_stabilities by name select $analysis_id as analysis_id, * from scores;
