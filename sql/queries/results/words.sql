insert into store.word_fits by name select $analysis_id as analysis_id, * from fits;
insert into store.run_models by name select * exclude (model) from runs join model_ids using (model);
insert into store.partial_effects by name select * exclude (model) from effects join model_ids using (model);
