insert into store.variants by name select $analysis_id as analysis_id, * from differences;
insert into store.variant_words by name select $analysis_id as analysis_id, * from scores;
insert into store.variant_tests by name select $analysis_id as analysis_id, * from tests;
