-- One run's neighbours, list by list.
select word_id, rank, neighbor_id, similarity
from store.neighbors
where run_id = $run_id
order by word_id, rank
