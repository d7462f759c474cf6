-- One row per analysis that has a name of its own, which is its setting `name`.
select analysis_id, kind, subject as name, settings, description
from store.analyses
where (settings ->> 'name') = subject
