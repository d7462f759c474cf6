-- One row per ensemble, k and tenth of its corpus in which words are first used.
-- min_position: Lower edge of the band, as a share of the corpus's sentences.
-- median_frequency: Median frequency of the words. Late words are rare words.
-- lower_quartile: The stability that a quarter of the words fall below.
-- upper_quartile: The stability that a quarter of the words exceed.
select
    ensemble,
    k,
    (10 * first_sentence // sentences) / 10 as min_position,
    count(*) as words,
    median(frequency) as median_frequency,
    avg(stability) as mean_stability,
    quantile_cont(stability, 0.25) as lower_quartile,
    median(stability) as median_stability,
    quantile_cont(stability, 0.75) as upper_quartile
from store.stabilities
join store.ensembles using (ensemble_id)
join store.corpora using (corpus_id)
join store.corpus_words using (corpus_id, word_id)
group by ensemble, k, min_position
