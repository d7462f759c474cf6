-- The neighbours that two compared ensembles share, beside what noise alone leaves
-- Both are means over the same words: those for which the noise is known, if it is for any.
with measured as (
    select overlap, floor, ntile(4) over (order by overlap) as quarter
    from comparisons
    where ensemble_a = :a and ensemble_b = :b and k = :k and (floor is not null or (
        select floor is null from comparison_summary
        where ensemble_a = :a and ensemble_b = :b and k = :k
    ))
)

select
    count(*) as words,
    avg(overlap) as mean_overlap,
    avg(floor) as floor,
    max(iif(quarter = 1, overlap, null)) as lower_quartile,
    max(iif(quarter < 4, overlap, null)) as upper_quartile
from measured
