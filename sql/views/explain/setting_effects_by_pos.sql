-- One row per row of setting_effects and part of speech.
-- variant: The ensemble that differs from the baseline.
-- mean_stability: Mean overlap between a run of the baseline and a run of the variant.
select study, k, variant, pos, count(*) as words, avg(stability) as mean_stability, avg(floor) as floor
from store.variant_scores
left join store.tagged_words using (corpus_id, word_id)
group by all
