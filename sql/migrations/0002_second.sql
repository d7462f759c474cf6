-- Names, runs and pairs become unique, and an analysis records the content of what it read.

-- Tells databases apart where several have used one side folder.
-- Its row comes with the first change to that folder, so copies of a blank database differ.
create table store.identity (database varchar not null);

alter table store.corpora add unique (corpus);
alter table store.ensembles add unique (ensemble);
alter table store.studies add unique (study);
alter table store.study_ensembles add unique (study_id, ensemble_id);
alter table store.lexicons add unique (lexicon, language);
alter table store.benchmarks add unique (benchmark);
alter table store.paraphrase_sets add unique (paraphrases);

-- The digests that take too long to work out at every write.
create table store.digests (
    kind varchar not null,
    name varchar not null,
    aspect varchar not null,
    digest varchar
);


-- Runs. Two imports at once could store one twice, give two the same number, or leave a gap.

create temporary table old_runs as
with distinct_runs as (
    from store.runs
    qualify row_number() over (partition by ensemble_id, run, vectors_file order by run_id) = 1
)

select
    *,
    case
        when source is null then run
        else row_number() over (partition by ensemble_id order by run, run_id)
    end as new_run
from distinct_runs
semi join store.ensembles using (ensemble_id);

create temporary table mended_ensembles as
select distinct ensemble_id, ensemble
from store.runs
join store.ensembles using (ensemble_id)
where (run_id, run) not in (select (run_id, new_run) from old_runs);

drop table store.runs;

create table store.runs (
    run_id integer primary key default nextval('store.ids'),
    ensemble_id integer not null,
    run integer not null,
    seed bigint,
    source varchar,
    words integer not null,
    dim integer not null,
    tokens bigint,
    train_seconds double,
    search_seconds double not null,
    recall double,
    versions json not null,
    vectors_file varchar not null,
    created_at timestamp not null, -- UTC
    unique (ensemble_id, run)
);

insert into store.runs by name
select * exclude (new_run) replace (new_run as run) from old_runs order by run_id;

delete from store.run_words where run_id not in (select run_id from store.runs);
delete from store.neighbors where run_id not in (select run_id from store.runs);
delete from store.stabilities where ensemble_id in (select ensemble_id from mended_ensembles);
update store.ensembles set is_measured = false
where ensemble_id in (select ensemble_id from mended_ensembles);


-- Pairs. Two commands at once could measure one twice.

create temporary table old_pairs as
select *, count(*) over (partition by ensemble_id, other_ensemble_id, k) > 1 as is_doubled
from store.pairs
where ensemble_id in (select ensemble_id from store.ensembles where is_measured)
    and other_ensemble_id in (select ensemble_id from store.ensembles where is_measured);

drop table store.pairs;

-- Stability between two ensembles, once for each pair: ensemble_id < other_ensemble_id.
create table store.pairs (
    pair_id integer primary key default nextval('store.ids'),
    ensemble_id integer not null,
    other_ensemble_id integer not null,
    k integer not null,
    words integer,
    stability double,
    -- Of each ensemble by itself, on the same words.
    own_stability double,
    other_stability double,
    unique (ensemble_id, other_ensemble_id, k)
);

insert into store.pairs
select * exclude (is_doubled) from old_pairs where not is_doubled order by pair_id;

delete from store.pair_words where pair_id not in (select pair_id from store.pairs);

create temporary table mended_studies as
select distinct study
from old_pairs
join store.study_ensembles as first using (ensemble_id)
join store.study_ensembles as second
    on (first.study_id, other_ensemble_id) = (second.study_id, second.ensemble_id)
join store.studies on studies.study_id = first.study_id
where is_doubled;

insert into repairs
select ensemble, 'The runs of ' || ensemble || ' were doubled or misnumbered' from mended_ensembles
union all
select null, 'The pairs of ensembles in ' || study || ' were stored twice' from mended_studies;


-- Analyses

create temporary table old_inputs as select rowid as place, * from store.analysis_inputs;

create temporary table old_analyses as
with read as (
    select
        analysis_id,
        any_value(name) filter (kind = 'ensemble') as ensemble,
        any_value(name) filter (kind = 'paraphrases') as paraphrases
    from old_inputs
    group by analysis_id
),

depths as (
    select analysis_id, max(k) as max_k from store.k_stabilities group by analysis_id
),

splits as (
    select analysis_id, list(distinct split) as splits from store.control_words group by analysis_id
),

named as (
    select
        *,
        case when kind in ('control', 'evaluation') then subject ->> '$[*]' end as listed,
        settings ->> '$.ensembles[*]' as sides,
        regexp_replace(encoder, '\+special-tokens$', '') as model
    from store.analyses
    left join read using (analysis_id)
    left join depths using (analysis_id)
    left join splits using (analysis_id)
    left join store.encodings using (analysis_id)
    -- That was a note for study files, which now ask for each evaluation itself.
    where kind != 'evaluate'
)

select
    analysis_id,
    case kind when 'evaluation' then 'evaluate' when 'encoding' then 'paraphrases' else kind end
        as kind,
    to_json(case
        when listed is not null then listed
        when kind = 'compare' then list_sort([settings ->> 'a', settings ->> 'b'])
        when kind = 'spaces' then [sides[1], sides[-1], settings ->> 'k']
        when kind = 'baseline' then [paraphrases, ensemble]
        when encoder is not null then [paraphrases, encoder]
        else [subject]
    end)::varchar as key,
    coalesce(array_to_string(listed, ' '), subject) as subject,
    1 as version,
    json_merge_patch(settings, case
        when kind = 'input' then json_object('fingerprint', subject, 'corpora', null)
        when kind = 'compare' then json_object('k', settings -> 'ks', 'ks', null)
        when kind = 'control' then json_object('a', listed[1], 'b', listed[2])
        when kind = 'spaces'
            then json_object('ensemble', sides[1], 'other', sides[-1], 'ensembles', null)
        when kind = 'evaluation'
            then json_object('ensemble', listed[1], 'benchmark', listed[2], 'method', listed[3])
        when kind = 'baseline' then json_object('paraphrases', paraphrases, 'ensemble', ensemble)
        when encoder is not null then json_object(
            'paraphrases', paraphrases, 'model', model, 'special_tokens', model != encoder
        )
        when kind in ('pairs', 'settings', 'languages') then json_object('study', subject)
        else json_object('ensemble', subject, 'max_k', max_k)
    end) as settings,
    case when kind != 'input' then 'An analysis that an earlier version stored.' end as description,
    coalesce(splits, range(coalesce(chunks_done, 1))) as parts,
    coalesce(is_complete, true) as is_whole
from named;

drop table store.analyses;
drop table store.analysis_inputs;

-- A stored result. One with the same kind and key takes its place.
create table store.analyses (
    analysis_id integer primary key default nextval('store.ids'),
    kind varchar not null,
    key varchar not null, -- a JSON list of the settings that name it
    subject varchar not null,
    version integer not null,
    settings json not null,
    description varchar, -- NULL for what wordstab keeps for itself
    parts integer[] not null, -- a long analysis is stored a part at a time
    is_whole boolean not null,
    unique (kind, key)
);

-- What it was computed from. It goes when store.input_states has another digest for any of that.
create table store.analysis_inputs (
    analysis_id integer not null,
    kind varchar not null,
    name varchar not null,
    aspect varchar not null,
    digest varchar -- NULL only during an upgrade, which fills in today's
);

insert into store.analyses by name from old_analyses order by analysis_id;

insert into store.analysis_inputs
with aspects as (
    select
        analysis_id,
        inputs.kind,
        name,
        analyses.kind as analysis,
        case
            when analysis = 'control' then ['tokens']
            when analysis = 'input' and inputs.kind = 'corpus' then ['content', 'language']
            when analysis = 'languages' and inputs.kind = 'study' then ['content', 'language']
            when analysis = 'compare' then ['content', 'tokens']
            when analysis = 'words' then ['content', 'tokens', 'pos', 'senses', 'custom']
            when analysis = 'pairs'
                then ['content', 'tokens', 'pos', 'senses', 'syllables', 'custom']
            when analysis = 'concreteness' then ['content', 'tokens', 'pos', 'concreteness']
            when (settings ->> 'all_words') = 'true' then ['content', 'tokens']
            when analysis in ('zones', 'k', 'settings') then ['content', 'tokens', 'pos']
            else ['content']
        end as aspects,
        (inputs.kind = 'ensemble' and name in (select ensemble from mended_ensembles))
            or (analysis in ('pairs', 'settings') and name in (from mended_studies))
            or (inputs.kind = 'study' and name in (
                select study
                from store.studies
                join store.study_ensembles using (study_id)
                semi join mended_ensembles using (ensemble_id)
            )) as is_wrong,
        place
    from old_inputs as inputs
    join old_analyses as analyses using (analysis_id)
    where inputs.kind not in ('lexicons', 'lexicon')
)

select analysis_id, kind, name, unnest(aspects), case when is_wrong then 'wrong' end
from aspects
order by place;

-- A study file's note on its lexicons did not say which they were.
insert into store.analysis_inputs
select distinct analysis_id, kind, lexicon, 'content', null
from old_inputs, store.lexicons
where kind = 'lexicon';


-- Entropies become an analysis of their corpus.

insert into store.analyses (kind, key, subject, version, settings, parts, is_whole)
select 'entropy', to_json([corpus]), corpus, 1, json_object('corpus', corpus), [0], true
from store.corpora
semi join store.entropies using (corpus_id);

insert into store.analysis_inputs
select analysis_id, 'corpus', subject, 'tokens', null from store.analyses where kind = 'entropy';

create temporary table old_entropies as
select analysis_id, entropies.*
from store.entropies
join store.corpora using (corpus_id)
join store.analyses on (kind, subject) = ('entropy', corpus)
order by entropies.rowid;

drop table store.entropies;

create table store.entropies (
    analysis_id integer not null,
    corpus_id integer not null,
    word_id integer not null,
    entropy double
);

insert into store.entropies from old_entropies;


-- Checks. Each is the record of a release, so it refers to nothing and outlives what it compared.

create table store.checks (
    check_id integer primary key default nextval('store.ids'),
    series varchar not null,
    release varchar not null,
    checked_at timestamp not null, -- UTC
    result json not null, -- as `check --json` prints it
    unique (series, checked_at)
);

-- Axes, similarities and associations

-- A figure in one ensemble of a series, and its difference from that in the first.
create table store.figures (
    analysis_id integer not null,
    place integer not null,
    ensemble varchar not null,
    measure varchar not null,
    word varchar,
    value double,
    std_error double,
    low double,
    high double,
    lowest double,
    highest double,
    run_values double[], -- not for each word of an axis
    matched_value double,
    difference double,
    difference_std_error double,
    difference_low double,
    difference_high double,
    p_value double,
    q_value double,
    -- These two are for the words of an axis.
    end_rank integer,
    flipped_by varchar
);

-- The words that were given, by the argument that gave them.
create table store.given_words (
    analysis_id integer not null,
    role varchar not null,
    place integer not null,
    word varchar not null,
    is_used boolean not null
);

create table store.caveats (
    analysis_id integer not null,
    place integer not null,
    caveat varchar not null,
    sentence varchar not null
);

-- Runs on as much of a corpus as a smaller one has.
create table store.matched_runs (
    analysis_id integer not null,
    run integer not null,
    vectors_file varchar not null
);

-- Contrasts and timelines

alter table store.comparison_tests add column change double;

create table store.change_designs (
    analysis_id integer not null,
    corpus_id integer not null,
    other_corpus_id integer,
    covariate varchar not null,
    question varchar not null,
    within_columns varchar[] not null,
    cluster_column varchar,
    encoder varchar,
    is_dated boolean not null,
    is_listed boolean not null,
    min_count integer not null,
    documents integer not null,
    documents_left_out integer not null,
    clusters integer,
    shuffles integer not null,
    design varchar not null,
    warnings varchar[] not null,
    caveats varchar[] not null
);

-- The groups, the halves of a trend, or the periods, numbered from 0.
create table store.change_parts (
    analysis_id integer not null,
    part integer not null,
    label varchar not null,
    start double,
    middle double,
    documents integer not null,
    tokens bigint not null,
    clusters integer
);

create table store.change_words (
    analysis_id integer not null,
    word_id integer not null,
    frequency bigint not null,
    change double,
    change_low double,
    change_high double,
    detectable_change double,
    z double,
    p_value double,
    q_value double,
    apart integer,
    -- The rest are for timelines.
    shape varchar,
    turn double,
    onset double,
    onset_low double,
    onset_high double
);

-- A side is a part of a contrast, or the time before (0) or after (1) a word's turn.
create table store.change_sides (
    analysis_id integer not null,
    word_id integer not null,
    side integer not null,
    frequency bigint not null,
    context_words varchar[] not null
);

create table store.change_points (
    analysis_id integer not null,
    word_id integer not null,
    part integer not null,
    uses bigint not null,
    position float,
    margin float,
    context_words varchar[] not null
);

create table store.change_quotations (
    analysis_id integer not null,
    word_id integer not null,
    side integer not null,
    place integer not null,
    corpus_id integer not null,
    document integer not null,
    text_before varchar not null,
    as_written varchar not null,
    text_after varchar not null
);

-- The run on all documents from which contexts are made.
create table store.pooled_vectors (
    analysis_id integer not null,
    word_id integer not null,
    place integer not null,
    vector float[] not null
);

-- An encoder's vector for the token at `place` in a corpus.
create table store.encoded_uses (
    analysis_id integer not null,
    place bigint not null,
    vector float[] not null
);
