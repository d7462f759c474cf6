-- Apart from corpus_words, whose rows are remade when only a corpus's metadata changes.
create table store.entropies (
    corpus_id integer not null,
    word_id integer not null,
    entropy double
);

-- Lexicons are keyed by spelling, so that they fit corpora that come later.
create table store.lexicons (
    lexicon_id integer primary key default nextval('store.ids'),
    lexicon varchar not null,
    language varchar not null,
    format varchar not null,
    words integer not null,
    digest varchar not null
);

-- What the files said. `detail` is a tag as written, a part of speech, or a user's column.
create table store.lexicon_entries (
    lexicon_id integer not null,
    word varchar not null,
    feature varchar not null,
    detail varchar,
    number double,
    label varchar
);

-- All of a language's lexicons merged, one row a spelling. Remade whenever one of them changes.
create table store.lexicon_words (
    language varchar not null,
    spelling varchar not null,
    pos varchar,
    secondary_pos varchar,
    pos_count integer,
    -- Of every lemma that the spelling can be a form of; then of the spelling as a lemma.
    senses integer,
    noun_senses integer,
    verb_senses integer,
    adjective_senses integer,
    adverb_senses integer,
    syllables integer,
    concreteness double,
    is_stopword boolean
);

-- The run whose vectors a word regression read.
create table store.run_models (
    model_id integer not null,
    run integer not null
);

create table store.word_fits (
    analysis_id integer not null,
    word_id integer not null,
    stability double not null,
    predicted double not null
);

-- A model fitted again without a group of features, or on that group alone.
create table store.ablations (
    model_id integer not null,
    feature_group varchar not null,
    kind varchar not null,
    features integer not null,
    r2 double,
    adjusted_r2 double,
    held_out_r2 double
);

create table store.feature_scales (
    model_id integer not null,
    feature varchar not null,
    feature_group varchar not null,
    mean double not null,
    std_dev double not null,
    vif double
);

create table store.partial_effects (
    model_id integer not null,
    feature varchar not null,
    value double,
    level varchar,
    predicted double not null,
    std_error double
);

create table store.zone_words (
    analysis_id integer not null,
    word_id integer not null,
    stability double not null,
    zone integer not null,
    -- The word's cluster in each run, in the runs' order.
    run_zones integer[] not null
);

create table store.neighborhoods (
    analysis_id integer not null,
    word_id integer not null,
    stability double not null,
    neighbor_stability double
);

create table store.k_stabilities (
    analysis_id integer not null,
    k integer not null,
    word_id integer not null,
    stability double not null
);

create table store.noun_concreteness (
    analysis_id integer not null,
    word_id integer not null,
    frequency bigint not null,
    stability double not null,
    concreteness double not null,
    rated_neighbors integer not null,
    neighbor_concreteness double,
    gap_correlation double,
    gap_p_value double
);

create table store.variants (
    analysis_id integer not null,
    variant varchar not null,
    setting varchar not null,
    baseline_value varchar,
    value varchar
);

create table store.variant_words (
    analysis_id integer not null,
    variant varchar not null,
    word_id integer not null,
    stability double not null,
    floor double
);

create table store.variant_tests (
    analysis_id integer not null,
    variant_a varchar not null,
    variant_b varchar not null,
    words integer not null,
    difference double,
    t double,
    p_value double,
    adjusted_p_value double
);
