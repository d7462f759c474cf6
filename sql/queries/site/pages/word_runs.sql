-- A word's neighbours, run by run
-- Each with the number of runs that have it among the k nearest.
select run, rank, neighbor, similarity, count(*) over (partition by neighbor) as runs
from neighbors
where ensemble = :ensemble and word = :word and rank <= cast(:k as integer)
order by rank, run
