-- One row per study that `analyze languages` has run on: its ridge on WALS features alone.
-- languages: Rows of the regression, one for each WALS entry.
-- features: Columns of its design matrix.
-- alpha: Ridge penalty.
-- r2: Share of variance explained on the languages that it was fitted on.
-- r2_std_error: Standard deviation of r2 over the bootstrap samples.
-- permuted_r2: Mean r2 of the same fit on shuffled scores: what noise alone reaches.
-- r2_p_value: Share of the shuffles that fit at least as well.
-- held_out_r2: Share of variance explained when each language is left out in turn.
-- verdict: What the held-out checks show, in plain words.
-- settings: The options of the analysis, as JSON.
select
    subject as study, k, model, observations as languages, features, alpha,
    r2, r2_std_error, permuted_r2, r2_p_value, held_out_r2, verdict,
    json_merge_patch(settings, '{"study": null}') as settings,
    passes_test,
    (select min(caveat) from language_stability where study = subject) as caveat
from store.language_analyses
join store.analyses using (analysis_id)
join store.models using (analysis_id)
join store.tested_models on (study, predictor) = (subject, 'typology')
where model_id in (select model_id from store.language_intervals where predictor = 'typology')
