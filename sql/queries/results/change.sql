insert into store.change_designs by name select $analysis_id as analysis_id, * from design;

insert into store.change_parts by name select $analysis_id as analysis_id, * from parts;

insert into store.change_words by name
select $analysis_id as analysis_id, * exclude (word) from tested join store.words using (word) order by word_id;

insert into store.change_words by name
select $analysis_id as analysis_id, * exclude (word) from untested join store.words using (word);

insert into store.change_sides by name
select $analysis_id as analysis_id, * exclude (word) from sides join store.words using (word) order by word_id, side;

insert into store.change_points by name
select $analysis_id as analysis_id, * exclude (word) from points join store.words using (word) order by word_id, part;

insert into store.change_quotations by name
select $analysis_id as analysis_id, * exclude (word) from quotations join store.words using (word) order by word_id, side, place
