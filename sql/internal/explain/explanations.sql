-- One row per stored analysis that was made at one k.
select analysis_id, kind as analysis, subject, try_cast(settings ->> 'k' as integer) as k, settings
from store.analyses
