-- Training. An ensemble knows whether its epochs were `auto`, and how many that gives.

alter table store.ensembles add column suited_epochs integer;

update store.ensembles
set suited_epochs = greatest(
    round_even(
        case settings ->> 'algorithm' when 'glove' then 100 when 'cbow' then 30 else 20 end
            / cbrt(greatest(
                tokens / sentences * coalesce((settings ->> 'sample_size')::bigint, sentences), 1e4
            ) / 1e6),
        0
    ),
    case settings ->> 'algorithm' when 'glove' then 50 else 5 end
)
from store.corpora
where ensembles.corpus_id = corpora.corpus_id and trainer_version is not null;

update store.ensembles
set changes = json_merge_patch(changes, '{"epochs": "auto"}')
where ensemble like '%-epochsauto' and trainer_version is not null;

-- Each bootstrap run counted its own words.
update store.ensembles
set
    settings = json_merge_patch(settings, '{"vocabulary": "run"}'),
    changes = json_merge_patch(changes, '{"vocabulary": "run"}')
where (settings ->> 'vary') = 'bootstrap';

-- The upgrade counts these in the corpus's files, where it finds them.
alter table store.corpus_words add column documents bigint;


-- Stabilities. The upgrade measures them again, for their errors.

create table store.ensemble_scores (
    ensemble_id integer not null,
    k integer not null,
    std_error double, -- of the mean stability
    tied_share double -- of the neighbours, that have the cosine of the one before
);

delete from store.stabilities;


-- The models that explain stability

alter table store.partial_effects add column predicted_alone double;
alter table store.zone_words add column run_places double[][];

update store.analyses
set settings = json_merge_patch(settings, '{"raw_frequency": true}')
where kind = 'pairs';

-- An analysis of languages reads only the ensembles that it compares.
delete from store.analysis_inputs
where kind = 'study' and aspect = 'language'
    and analysis_id in (select analysis_id from store.analyses where kind = 'languages');

update store.analysis_inputs
set aspect = 'compared', digest = case when digest = 'wrong' then digest end
where kind = 'study' and aspect = 'content'
    and analysis_id in (select analysis_id from store.analyses where kind = 'languages');


-- A corpus was read with no mending but what its origin names, and without its unreadable files.
update store.corpora
set origin = json_merge_patch(origin, '{"as_is": true, "skip_unreadable": true}')
where parent_corpus_id is null
    and coalesce(origin ->> 'format', '') not in (
        'table', 'ebible', 'usfm', 'ces', 'osis', 'usfx', 'usx', 'zefania' -- Bibles
    );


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
