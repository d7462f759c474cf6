-- One row per word of a comparison: those that pass the test first, by the agreement that they lost.
-- z would put the commonest words first, whose smallest moves are beyond doubt.
select * exclude (ensemble_a, ensemble_b)
from comparisons
where ensemble_a = $a and ensemble_b = $b and k = $k
order by
    case when store.is_significant(q_value) then expected_agreement - agreement end desc nulls last,
    z desc nulls last,
    agreement,
    word
