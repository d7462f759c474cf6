insert into store.models by name select $analysis_id as analysis_id, * from models;

create or replace temporary table model_ids as
select model, model_id from store.models where analysis_id = $analysis_id;

insert into store.weights by name select * exclude (model) from weights join model_ids using (model);
insert into store.feature_scales by name select * exclude (model) from scales join model_ids using (model);
insert into store.ablations by name select * exclude (model) from ablations join model_ids using (model)
