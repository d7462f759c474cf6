insert into store.zone_words by name select $analysis_id as analysis_id, * from zones;
insert into store.neighborhoods by name select $analysis_id as analysis_id, * from neighbors;
