-- The contrasts
select * from contrast_summary order by is_listed, contrast
