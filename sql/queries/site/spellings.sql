-- Every word as a JSON string, in the order of its id.
select word_id, to_json(word)::varchar as quoted, word
from store.words
order by word_id
