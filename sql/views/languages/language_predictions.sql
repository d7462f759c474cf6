-- One row per analysed study, way of holding out, predictor and language.
-- score: The stability to be predicted.
-- predicted: The prediction of a model that saw neither the language nor what was held out with it.
-- residual: The score minus the prediction.
select
    subject as study, held_out, predictor, wals_code, wals_name, family,
    exp(log_tokens_per_word) as tokens_per_word,
    score, predicted, score - predicted as residual
from store.language_predictions
join store.language_scores using (analysis_id, wals_code)
join store.analyses using (analysis_id)
join store.wals_languages using (wals_code)
