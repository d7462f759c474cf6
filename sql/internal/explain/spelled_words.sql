-- One row per word, with the spelling that lexicons list it under, and the tag of "noun#dog".
with prefixed as (
    select
        word_id,
        word,
        case
            when contains(word, '#') then nullif(regexp_extract(
                word,
                '(?i)^(ad[jpv]|aux|[cs]conj|det|intj|noun|num|part|pro(?:p?n)|punct|sym|verb|x)#.',
                1
            ), '')
        end as prefix
    from store.words
)

select
    word_id,
    word,
    lower(case when prefix is null then word else word[length(prefix) + 2:] end) as spelling,
    upper(prefix) as unit_pos
from prefixed
