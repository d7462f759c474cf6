-- One row per corpus, document and column of metadata in which it has a value.
-- document: Position of the document in its corpus, from 1.
-- column_name: The column's name, as in --where and --by.
-- label: The value as text, whatever its type.
-- number: The value, if the column holds numbers.
-- moment: The value, if the column holds dates or times.
with cells as (
    select
        corpus_id, document, column_name, type,
        metadata ->> ('/' || replace(replace(heading, '~', '~0'), '/', '~1')) as label
    from store.documents
    join store.document_columns using (corpus_id)
)

select
    corpus, document, column_name, label,
    case when type = 'number' then try_cast(label as double) end as number,
    case when type in ('date', 'time') then try_cast(label as timestamp) end as moment
from cells
join store.corpora using (corpus_id)
where label is not null
