-- One row per model of words or pairs, group of features, and way of fitting it again.
-- analysis: words or pairs.
-- subject: The ensemble or study that was analysed.
-- run: The run whose vectors a model of words read; NULL for pairs.
-- feature_group: A feature with its interactions, or a set of related columns.
-- kind: without the group; only the group; or the group instead of raw frequency.
-- r2: Share of variance that the changed model explains.
-- adjusted_r2: r2, corrected for the number of terms.
-- held_out_r2: The share explained on words that it was not fitted on.
-- r2_loss: The full model's adjusted_r2 minus this one's.
select
    model, analysis, subject, k, run, feature_group, kind,
    ablations.r2, ablations.adjusted_r2, ablations.held_out_r2,
    models.adjusted_r2 - ablations.adjusted_r2 as r2_loss
from store.ablations
join store.models using (model_id)
join store.explanations using (analysis_id)
left join store.run_models using (model_id)
