-- Gives an id to each word of `vocabulary` that has none.
insert into store.words
select (select coalesce(max(word_id), 0) from store.words) + row_number() over (order by position), word
from vocabulary
anti join store.words using (word)
