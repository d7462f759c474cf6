-- One run's neighbours, list by list. Ids follow the order of the text, so the lists do not.
select word_id, rank, neighbor_id, similarity
from store.neighbors
join (select word_id, row_number() over (order by word) as place from store.words) using (word_id)
where run_id = $run_id
order by place, rank
