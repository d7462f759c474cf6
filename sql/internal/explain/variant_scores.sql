-- One row per analysis of settings, variant and word, with what the baseline's corpus says of it.
select
    explanations.subject as study,
    k,
    ensembles.ensemble as baseline,
    variant,
    setting,
    baseline_value,
    value,
    stability,
    floor,
    corpus_id,
    word_id
from store.variant_words
join store.variants using (analysis_id, variant)
join store.explanations using (analysis_id)
join store.ensembles on ensembles.ensemble = (explanations.settings ->> 'baseline')
