-- One axis
-- A row for each ensemble of its series.
select axes.*, vary, runs, scored.*
from axes
join ensembles using (ensemble)
join (
    select
        ensemble as scored_in,
        max(coalesce(max(abs(low), abs(high)), abs(score))) as reach,
        count(q_value) as tested_words,
        sum(iif(q_value is null, 0, is_significant(q_value))) as moved_words
    from axis_scores
    where axis = :axis
    group by ensemble
) as scored on scored_in = axes.ensemble
where axis = :axis
order by place
