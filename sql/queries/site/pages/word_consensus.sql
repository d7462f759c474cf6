-- A word's consensus neighbours
-- Those that most runs agree on come first.
select neighbor, runs, support, mean_rank, mean_similarity, frequency, documents, is_citable
from consensus_neighbors
where ensemble = :ensemble and word = :word and k = :k
order by runs desc, mean_rank, neighbor
