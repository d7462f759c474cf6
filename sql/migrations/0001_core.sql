-- DuckDB has no cascading keys, so the names carry them: a column that ends in a table's
-- primary key ("ensemble_id", "other_ensemble_id") is deleted along with that table's row.
-- Ids are never used twice.
create sequence store.ids;

-- One id for each spelling, so that ensembles join on integers.
create table store.words (
    word_id integer not null,
    word varchar not null
);

create table store.corpora (
    corpus_id integer primary key default nextval('store.ids'),
    corpus varchar not null,
    language varchar,
    parent_corpus_id integer,
    origin json not null,
    documents bigint not null,
    sentences bigint not null,
    tokens bigint not null,
    types bigint not null,
    is_parsed boolean not null,
    tokens_digest varchar not null,
    folder varchar not null
);

create table store.documents (
    corpus_id integer not null,
    document integer not null,
    name varchar not null,
    sentences integer not null,
    tokens bigint not null,
    metadata json not null
);

create table store.corpus_words (
    corpus_id integer not null,
    word_id integer not null,
    frequency bigint not null,
    first_sentence bigint not null,
    pos varchar
);

-- The corpus's own tags, where it has any.
create table store.corpus_tags (
    corpus_id integer not null,
    word_id integer not null,
    pos varchar not null,
    occurrences bigint not null
);

create table store.ensembles (
    ensemble_id integer primary key default nextval('store.ids'),
    ensemble varchar not null,
    corpus_id integer,
    settings json not null,
    changes json not null,
    trainer_version integer,
    depth integer not null,
    ks integer[] not null,
    is_measured boolean not null default false
);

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
    versions json not null,
    vectors_file varchar not null,
    created_at timestamp not null default current_timestamp
);

create table store.run_words (
    run_id integer not null,
    word_id integer not null,
    norm float not null,
    nearest_similarity float not null
);

create table store.neighbors (
    run_id integer not null,
    word_id integer not null,
    rank smallint not null,
    neighbor_id integer not null,
    similarity float not null
);

create table store.stabilities (
    ensemble_id integer not null,
    k integer not null,
    word_id integer not null,
    stability double not null,
    std_error double
);

create table store.studies (
    study_id integer primary key default nextval('store.ids'),
    study varchar not null
);

create table store.study_ensembles (
    study_id integer not null,
    ensemble_id integer not null
);

-- Stability between two ensembles, once for each pair: ensemble_id < other_ensemble_id.
create table store.pairs (
    pair_id integer primary key default nextval('store.ids'),
    ensemble_id integer not null,
    other_ensemble_id integer not null,
    k integer not null,
    words integer,
    stability double,
    floor double,
    other_floor double
);

create table store.pair_words (
    pair_id integer not null,
    word_id integer not null,
    stability double not null
);

-- A stored result and what it was computed from, so that it goes when any of that changes.
create table store.analyses (
    analysis_id integer primary key default nextval('store.ids'),
    kind varchar not null,
    subject varchar not null,
    settings json not null
);

create table store.analysis_inputs (
    analysis_id integer not null,
    kind varchar not null,
    name varchar not null
);

create table store.models (
    model_id integer primary key default nextval('store.ids'),
    analysis_id integer not null,
    model varchar not null,
    observations bigint not null,
    features integer not null,
    alpha double,
    r2 double,
    adjusted_r2 double,
    held_out_r2 double,
    intercept double not null
);

create table store.weights (
    model_id integer not null,
    feature varchar not null,
    weight double not null,
    std_error double
);
