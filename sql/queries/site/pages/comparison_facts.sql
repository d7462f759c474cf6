-- One comparison
-- A row for each k, the usual one first.
select * from comparison_summary where ensemble_a = :a and ensemble_b = :b order by k != 10, k
