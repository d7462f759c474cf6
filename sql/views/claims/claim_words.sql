-- One row per word that an axis, a similarity or an association was given.
-- kind: axis, similarity or association.
-- name: Its name.
-- role: The argument that gave the word: negative, positive, words; word, other; x, y, a or b.
-- place: Place of the word in that argument, from 1, with those that were left out last.
-- is_used: False for a word that was left out, since some run lacks it.
select kind, name, role, place, word, is_used
from store.given_words
join store.named_analyses using (analysis_id)
