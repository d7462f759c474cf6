-- One row per neighbour that any run has among a word's k nearest, best supported first.
select neighbor, count(*) as runs, count(*) / $runs as support, avg(rank) as mean_rank, avg(similarity) as mean_similarity
from neighbors
where ensemble = $ensemble and word = $word and rank <= $k
group by neighbor
order by runs desc, mean_rank, neighbor
