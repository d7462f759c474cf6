-- Words that begin with some letters
-- Whatever their case or accents; in one ensemble, or in all if that is left empty.
select word, folded = fold(:letters) as is_whole
from site_words
where folded >= fold(:letters) and folded < fold(:letters) || char(1114111)
    and (:ensemble = '' or exists (
        select 1 from neighbor_lists where ensemble = :ensemble and word = site_words.word
    ))
order by word = :letters desc, is_whole desc, frequency desc, word
limit 24
