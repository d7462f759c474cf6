-- One row per neighbour that any run has among a word's k nearest, the citable ones first.
with found as (
    select
        neighbor, count(*) as runs, count(*) / $runs as support, avg(rank) as mean_rank,
        avg(similarity) as mean_similarity
    from neighbors
    where ensemble = $ensemble and word = $word and rank <= $k
    group by neighbor
),

uses as (
    select word as neighbor, frequency, documents
    from store.corpus_words
    join store.words using (word_id)
    where corpus_id = $corpus_id
)

select *, store.is_citable(support, documents) as is_citable
from found
left join uses using (neighbor)
order by is_citable desc, runs desc, mean_rank, neighbor
