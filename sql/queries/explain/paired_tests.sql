-- The paired t statistic of each variant against each other one, and against the floor.
with differences as (
    select a.variant as variant_a, b.variant as variant_b, a.stability - b.stability as difference
    from scores as a
    join scores as b using (word_id)
    where a.variant < b.variant
    union all
    select variant, $baseline, stability - floor from scores
)

select
    variant_a,
    variant_b,
    count(*) as words,
    avg(differences.difference) as difference,
    case when stddev_samp(differences.difference) > 1e-12 then
        avg(differences.difference) / stddev_samp(differences.difference) * sqrt(count(*))
    end as t
from differences
group by variant_a, variant_b
