insert into store.language_analyses by name select $analysis_id as analysis_id, * from summary;
insert into store.language_scores by name select $analysis_id as analysis_id, * from scores;
insert into store.language_columns by name select $analysis_id as analysis_id, * from features;
insert into store.language_predictions by name select $analysis_id as analysis_id, * from predictions;
insert into store.language_comparisons by name select $analysis_id as analysis_id, * from gains;
insert into store.language_intervals by name select * exclude (model) from intervals join model_ids using (model);
