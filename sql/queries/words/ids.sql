select word_id
from vocabulary
join store.words using (word)
order by position
