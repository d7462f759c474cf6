insert into store.evaluations by name select $analysis_id as analysis_id, * from summary;
insert into store.run_scores by name select $analysis_id as analysis_id, * from scores;
insert into store.rated_words by name select $analysis_id as analysis_id, * from rated;
insert into store.tagging_words by name select $analysis_id as analysis_id, * from tagged;
