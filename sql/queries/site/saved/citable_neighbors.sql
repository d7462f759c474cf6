-- Which of a word's neighbours can I cite?
-- Those that at least three runs in four have among the k nearest, and that 10 documents use.
select ensemble, neighbor, support, mean_rank, mean_similarity, frequency, documents
from consensus_neighbors
where ensemble = :ensemble and word = :word and k = :k and is_citable
order by support desc, mean_rank
