-- The analyses that read an ensemble, or a study that it is in.
from store.analyses
where analysis_id in (
    select analysis_id
    from store.analysis_inputs
    where (kind = 'ensemble' and name = $ensemble)
        or (kind = 'study' and name in (select study from study_ensembles where ensemble = $ensemble))
)
order by kind, subject
