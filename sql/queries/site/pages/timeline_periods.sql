-- The periods of a timeline
select period_label, documents, clusters, tokens
from timeline_periods
where timeline = :timeline
order by place
