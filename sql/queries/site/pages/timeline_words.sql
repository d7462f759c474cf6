-- The words of a timeline, from the most changed
-- Those that pass the test come first, and among them content words. With the order "onset", those that
-- changed at one time lead, from the earliest. With some letters, only the words that begin with them.
with ranked as (
    select
        row_number() over (
            order by is_significant(q_value) desc, q_value is null, is_content desc,
                iif(:order = 'onset' and shape = 'break', onset, null) nulls last, change desc, word
        ) as place,
        rowid as row
    from timelines
    where timeline = :timeline
)

select
    word, place, change, change_low, change_high, p_value, q_value, is_content, shape,
    onset, onset_low, onset_high, onset_date, onset_low_date, onset_high_date,
    frequency, context_before, context_after
from ranked
cross join timelines on timelines.rowid = row
where :letters = '' or word in (
    select word from site_words
    where folded >= fold(:letters) and folded < fold(:letters) || char(1114111)
)
order by :letters != '' and fold(word) = fold(:letters) desc, place
