select *
from store.corpora
anti join store.entropies using (corpus_id)
where corpus_id in (select unnest($corpus_ids))
order by corpus_id
