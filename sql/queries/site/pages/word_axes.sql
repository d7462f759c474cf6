-- A word on each axis of an ensemble
select
    axis, negative, positive, score, scores.low, scores.high, end_rank, flipped_by, scores.baseline,
    scores.difference, scores.difference_low, scores.difference_high, scores.q_value, scores.caveats
from axes
cross join axis_scores as scores using (axis, ensemble)
where ensemble = :ensemble and word = :word
order by axis
