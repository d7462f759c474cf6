-- One row per split of a control and word.
select split, agreement, count_a, count_b, shared
from store.control_words
where analysis_id = $analysis_id and split <= $splits
order by split, place
