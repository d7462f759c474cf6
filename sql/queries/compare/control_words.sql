-- One row per finished split of a control and word.
select split, agreement, count_a, count_b, shared
from store.control_words
join store.analyses using (analysis_id)
where kind = 'control' and subject = $subject
order by split, place
