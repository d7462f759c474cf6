insert into store.pooled_vectors by name
select $analysis_id as analysis_id, * exclude (word) from vectors join store.words using (word) order by place
