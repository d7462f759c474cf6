-- One row per analysed study and predictor: whether it predicts unseen languages better than it
-- does shuffled scores. Typology must also fit its own languages better.
select
    subject as study,
    predictor,
    store.is_significant(p_value) and (predictor != 'typology' or store.is_significant(r2_p_value))
        as passes_test
from store.language_comparisons
join store.language_analyses using (analysis_id)
join store.analyses using (analysis_id)
where held_out = 'language'
    and baseline = case when predictor = 'both' then 'tokens per word' else 'mean' end
