-- Metadata gets types. `metadata` now holds each value in its type's one form.
alter table store.documents add column written json; -- the cells as they were read, if they differ

-- The upgrade fills this in.
create table store.document_columns (
    corpus_id integer not null,
    place integer not null,
    column_name varchar not null, -- as in a condition
    heading varchar not null, -- its key in the documents' metadata
    type varchar not null,
    choice varchar, -- what the user gave as its type
    doubts varchar[] not null, -- the choices between which its values cannot tell
    distinct_values bigint not null,
    lowest varchar,
    highest varchar,
    missing bigint not null,
    missing_values varchar[] not null,
    respelled bigint not null,
    digest varchar not null
);

-- A contrast or a timeline reads the columns of its design.
insert into store.analysis_inputs
with named as (
    select
        analysis_id,
        unnest([covariate, cluster_column] || within_columns) as heading,
        corpus_id,
        other_corpus_id
    from store.change_designs
),

headings as (
    select distinct corpus_id, lower(unnest(json_keys(metadata))) as heading from store.documents
)

select distinct
    analysis_id,
    'corpus',
    corpus,
    'column ' || trim(regexp_replace(headings.heading, '[^\pL\pN_]+', '_', 'g'), '_'),
    null
from named
join headings
    on headings.corpus_id in (named.corpus_id, named.other_corpus_id)
        and headings.heading in (named.heading, regexp_replace(named.heading, ':[^:]*$', ''))
join store.corpora on corpora.corpus_id = headings.corpus_id;
