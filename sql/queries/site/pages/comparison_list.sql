-- The comparisons
-- Those of one ensemble, or all if that is left empty. The overlap is on the words that have a floor.
select
    ensemble_a, ensemble_b, k, noise, tested_words, changed_words, floor,
    iif(noise != 'splits', mean_overlap, (
        select avg(overlap) from comparisons
        where ensemble_a = pair.ensemble_a and ensemble_b = pair.ensemble_b and k = pair.k
            and floor is not null
    )) as mean_overlap
from comparison_summary as pair
where :ensemble in ('', ensemble_a, ensemble_b) and k = (
    select k
    from comparison_summary
    where ensemble_a = pair.ensemble_a and ensemble_b = pair.ensemble_b
    order by k != 10, k
)
order by min_count is null, ensemble_a, ensemble_b
