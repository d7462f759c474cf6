-- One timeline
-- Its design, its warnings, and how many words it flagged.
select * from timeline_summary where timeline = :timeline
