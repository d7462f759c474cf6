insert into store.noun_concreteness by name select $analysis_id as analysis_id, * from nouns;
