-- One row per fitted model.
-- analysis: The analysis that fitted it, such as words, pairs or languages.
-- subject: The ensemble or study that was analysed.
-- observations: Rows that the model was fitted on.
-- features: Columns of its design matrix.
-- alpha: Ridge penalty; NULL for least squares.
-- r2: Share of variance explained on the rows that it was fitted on.
-- adjusted_r2: r2, corrected for the number of features.
-- held_out_r2: Share of variance explained on rows that it was not fitted on.
-- intercept: The prediction when every feature is zero.
select
    model, kind as analysis, subject, observations, features, alpha,
    r2, adjusted_r2, held_out_r2, intercept
from store.models
join store.analyses using (analysis_id)
