-- One contrast
-- Its design, its warnings, and how many words it flagged.
select * from contrast_summary where contrast = :contrast
