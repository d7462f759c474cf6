-- The words of an axis in one ensemble
-- From the positive end; with the order "negative", from the other; with "moved", from the word whose
-- difference is surely the largest. With some letters, only the words that begin with them.
with ranked as (
    select
        row_number() over (
            order by
                iif(:order = 'moved', max(difference_low, -difference_high, 0), 0) desc,
                case :order when 'moved' then abs(difference) when 'negative' then -score else score end desc,
                word
        ) as rank,
        rowid as row
    from axis_scores
    where axis = :axis and ensemble = :ensemble
)

select
    word, rank as place, score, low, high, end_rank, flipped_by,
    difference, difference_low, difference_high, p_value, q_value
from ranked
cross join axis_scores on axis_scores.rowid = row
where :letters = '' or word in (
    select word from site_words
    where folded >= fold(:letters) and folded < fold(:letters) || char(1114111)
)
order by :letters != '' and fold(word) = fold(:letters) desc, rank
