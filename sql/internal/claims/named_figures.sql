-- One row per stored figure, with the name and the caveats of its analysis.
with labels as (
    select analysis_id, list(caveat order by place) as caveats
    from store.caveats
    group by analysis_id
)

select
    figures.*,
    name,
    settings,
    description,
    settings ->> 'ensemble' as baseline,
    coalesce(caveats, []::varchar[]) as caveats
from store.figures
join store.named_analyses using (analysis_id)
left join labels using (analysis_id)
