-- An ensemble's most and least stable words
-- Among its 1,000 most frequent.
select extreme, place, word, stability, frequency, pos
from extreme_words
where ensemble = :ensemble and k = :k
order by extreme desc, place
