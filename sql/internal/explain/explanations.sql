-- One row per stored analysis that was made at one k.
select analysis_id, kind as analysis, subject, (settings ->> 'k')::integer as k, settings
from store.analyses
