-- The timelines
select * from timeline_summary order by is_listed, timeline
