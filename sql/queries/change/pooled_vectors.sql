select word, vector
from store.pooled_vectors
join store.words using (word_id)
where analysis_id = $analysis_id
order by place
