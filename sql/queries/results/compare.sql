insert into store.comparisons by name select $analysis_id as analysis_id, * from summary;

insert into store.comparison_tests by name
select $analysis_id as analysis_id, * exclude (word) from tests join store.words using (word) order by word_id;

insert into store.comparison_overlaps by name
select $analysis_id as analysis_id, * exclude (word) from shares join store.words using (word) order by word_id;

insert into store.comparison_neighbors by name
select $analysis_id as analysis_id, changes.* exclude (word, neighbor), words.word_id, others.word_id as neighbor_id
from changes
join store.words using (word)
join store.words as others on neighbor = others.word
order by k, words.word_id, place
