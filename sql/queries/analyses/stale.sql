-- The analyses that read something which has changed or gone.
from store.analyses
semi join (
    from store.analysis_inputs anti join store.input_states using (kind, name, aspect, digest)
) using (analysis_id)
order by kind, subject
