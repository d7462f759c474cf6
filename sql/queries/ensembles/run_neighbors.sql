select neighbor_id, similarity
from store.neighbors
where run_id = $run_id and rank <= $depth
order by word_id, rank
