-- Which of a word's neighbours can I cite?
-- The neighbours that more than half of the runs have among the k nearest.
select ensemble, neighbor, support, mean_rank, mean_similarity
from consensus_neighbors
where ensemble = :ensemble and word = :word and k = :k and support > 0.5
order by support desc, mean_rank
