insert into store.control_words by name select $analysis_id as analysis_id, * from split;
