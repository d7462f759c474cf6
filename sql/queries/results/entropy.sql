insert into store.entropies by name
select $analysis_id as analysis_id, * exclude (word) from measured join store.words using (word) order by word_id;
