-- One row per named analysis and thing that a reader must know before citing it.
-- kind: The kind of analysis, such as axis.
-- name: Its name.
-- place: Place among its caveats, from 1.
-- caveat: The caveat in a few words, as the rows of its figures have it.
-- sentence: The caveat in full.
select kind, name, place, caveat, sentence
from store.caveats
join store.named_analyses using (analysis_id)
