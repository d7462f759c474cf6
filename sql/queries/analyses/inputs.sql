select analysis_id, kind, name, aspect, digest
from store.analysis_inputs
where analysis_id in (select unnest($analysis_ids))
order by rowid
