create table store.benchmarks (
    benchmark_id integer primary key default nextval('store.ids'),
    benchmark varchar not null,
    task varchar not null,
    language varchar,
    digest varchar not null
);

-- Words keep their case and punctuation, so that one benchmark fits any vocabulary.
create table store.benchmark_items (
    benchmark_id integer not null,
    item integer not null,
    is_test boolean not null,
    words varchar[] not null,
    other_words varchar[],
    rating double,
    label varchar,
    tags varchar[]
);

create table store.evaluations (
    analysis_id integer not null,
    ensemble_id integer not null,
    benchmark_id integer not null,
    method varchar not null,
    items integer not null,
    coverage double not null,
    token_coverage double not null,
    baseline double
);

create table store.run_scores (
    analysis_id integer not null,
    run integer not null,
    score double
);

create table store.rated_words (
    analysis_id integer not null,
    item integer not null,
    word_id integer not null,
    other_word_id integer not null,
    mean_cosine double not null,
    cosine_std double
);

-- Means over the runs. word_id is NULL for all words without a vector together.
create table store.tagging_words (
    analysis_id integer not null,
    word_id integer,
    train_tokens integer not null,
    test_tokens integer not null,
    errors double not null,
    tuned_cosine double
);
