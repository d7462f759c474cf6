delete from store.encodings where analysis_id = $analysis_id;
insert into store.encodings by name select $analysis_id as analysis_id, * from progress;
insert into store.encoded_pairs by name select $analysis_id as analysis_id, * from phrases;
insert into store.encoded_words by name select $analysis_id as analysis_id, * from word_pairs;
