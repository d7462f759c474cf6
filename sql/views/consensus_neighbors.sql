-- One row per ensemble, scored word, k and neighbour that any run has among the word's k nearest.
-- support: Share of the runs that have the neighbour among the k nearest, from 0 to 1.
-- mean_rank: The neighbour's mean rank in those runs.
-- mean_similarity: The neighbour's mean cosine in those runs.
-- runs: Number of those runs.
-- frequency: Occurrences of the neighbour in the corpus.
-- documents: Number of documents that use the neighbour, or of blocks of sentences in a corpus of
--   under 20 documents. NULL without a corpus.
-- is_citable: Whether at least three runs in four have it, and 10 documents use it. Where documents
--   are unknown, the runs alone decide.
with run_totals as (
    select ensemble_id, count(*) as total_runs
    from store.runs
    group by ensemble_id
)

select
    ensemble,
    words.word,
    k,
    neighbor_words.word as neighbor,
    count(*) / any_value(total_runs) as support,
    avg(rank) as mean_rank,
    avg(similarity) as mean_similarity,
    count(*) as runs,
    any_value(uses.frequency) as frequency,
    any_value(uses.documents) as documents,
    store.is_citable(count(*) / any_value(total_runs), any_value(uses.documents)) as is_citable
from store.neighbors
join store.runs using (run_id)
join store.stabilities using (ensemble_id, word_id)
join store.ensembles using (ensemble_id)
join run_totals using (ensemble_id)
join store.words using (word_id)
join store.words as neighbor_words on neighbors.neighbor_id = neighbor_words.word_id
left join store.corpus_words as uses
    on ensembles.corpus_id = uses.corpus_id and neighbors.neighbor_id = uses.word_id
where rank <= k
group by ensemble, words.word, k, neighbor_words.word
