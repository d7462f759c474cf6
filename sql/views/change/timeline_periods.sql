-- One row per timeline and period.
-- place: Place of the period, from 1.
-- documents: Number of its documents that were compared.
-- tokens: Number of running words in them.
select
    name as timeline, part + 1 as place, start as period, label as period_label, parts.documents,
    tokens, parts.clusters
from store.change_parts as parts
join store.named_designs using (analysis_id)
where kind = 'timeline'
