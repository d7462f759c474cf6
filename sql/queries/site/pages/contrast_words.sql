-- The words of a contrast, from the most different
-- Those that pass the test come first, and among them content words. With some letters, only the words
-- that begin with them.
with ranked as (
    select
        row_number() over (
            order by is_significant(q_value) desc, q_value is null, is_content desc, change desc, word
        ) as place,
        rowid as row
    from contrasts
    where contrast = :contrast
)

select
    word, place, change, change_low, change_high, p_value, q_value, is_content, frequency,
    frequency_a, frequency_b, context_a, context_b, apart, context_apart
from ranked
cross join contrasts on contrasts.rowid = row
where :letters = '' or word in (
    select word from site_words
    where folded >= fold(:letters) and folded < fold(:letters) || char(1114111)
)
order by :letters != '' and fold(word) = fold(:letters) desc, place
