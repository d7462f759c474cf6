-- Gives the other database's words ids here, and maps its ids to those.
insert into store.words
select (select coalesce(max(word_id), 0) from store.words) + row_number() over (order by word_id), word
from wordstab_other.store.words
anti join store.words as ours using (word);

create temporary table word_map as
select theirs.word_id as old, ours.word_id as new
from wordstab_other.store.words as theirs
join store.words as ours using (word)
