-- For the corpora that both databases have, and only the other has trained on.
insert into store.entropies
select id_map.new, word_map.new, entropy
from wordstab_other.store.entropies as theirs
join id_map on theirs.corpus_id = id_map.old
join word_map on theirs.word_id = word_map.old
where id_map.new not in (select corpus_id from store.entropies)
