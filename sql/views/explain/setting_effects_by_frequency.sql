-- One row per row of setting_effects and frequency band in the baseline's corpus.
-- variant: The ensemble that differs from the baseline.
-- min_frequency: Lowest frequency of the band, a power of two. The next band starts at twice that.
-- mean_stability: Mean overlap between a run of the baseline and a run of the variant.
select
    study,
    k,
    variant,
    store.doubling_band(frequency) as min_frequency,
    count(*) as words,
    avg(stability) as mean_stability,
    avg(floor) as floor
from store.variant_scores
join store.corpus_words using (corpus_id, word_id)
group by all
