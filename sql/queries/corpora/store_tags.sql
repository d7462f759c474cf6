insert into store.corpus_tags
select $corpus_id, word_id, pos, occurrences from tags join store.words using (word)
