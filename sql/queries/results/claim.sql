insert into store.figures by name select $analysis_id as analysis_id, * from figures;
insert into store.given_words by name select $analysis_id as analysis_id, * from given;
insert into store.caveats by name select $analysis_id as analysis_id, * from noted;
