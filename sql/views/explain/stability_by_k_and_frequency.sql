-- One row per ensemble that `analyze k` has measured, value of k, and frequency band.
-- against: The other ensemble, where overlap is between two and not within one.
-- min_frequency: Lowest frequency of the band, a power of two. The next band starts at twice that.
select
    ensemble,
    analyses.settings ->> 'against' as against,
    k,
    store.doubling_band(frequency) as min_frequency,
    count(*) as words,
    avg(stability) as mean_stability
from store.k_stabilities
join store.analyses using (analysis_id)
join store.ensembles on subject = ensemble
join store.corpus_words using (corpus_id, word_id)
group by all
