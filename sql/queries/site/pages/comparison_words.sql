-- The words that changed most between two ensembles
-- Those that pass the test come first, by the agreement that they lost.
select
    word, expected_agreement - agreement as change, z, q_value, overlap, floor,
    frequency_a, frequency_b, frequency_ratio, lost, gained
from comparisons
where ensemble_a = :a and ensemble_b = :b and k = :k
order by case when q_value < 0.05 then change end desc nulls last, z desc nulls last, agreement, word
limit 30
