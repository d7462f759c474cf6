-- One row per contrast and group. A trend is shown as its lower and its upper half.
-- place: Place of the group in the contrast's order, from 1.
-- documents: Number of its documents that were compared.
-- tokens: Number of running words in them.
select name as contrast, part + 1 as place, label as side, parts.documents, tokens, parts.clusters
from store.change_parts as parts
join store.named_designs using (analysis_id)
where kind = 'contrast'
