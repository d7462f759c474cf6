create table store.comparisons (
    analysis_id integer not null,
    ensemble_id integer not null,
    other_ensemble_id integer not null,
    noise varchar not null,
    splits integer,
    min_frequency integer,
    words_a integer not null,
    words_b integer not null
);

-- What does not depend on k.
create table store.comparison_tests (
    analysis_id integer not null,
    word_id integer not null,
    agreement double,
    expected_agreement double,
    z double,
    p_value double,
    q_value double,
    frequency_z double
);

create table store.comparison_overlaps (
    analysis_id integer not null,
    k integer not null,
    word_id integer not null,
    overlap double not null,
    stability_a double,
    stability_b double,
    floor double
);

create table store.comparison_neighbors (
    analysis_id integer not null,
    k integer not null,
    word_id integer not null,
    neighbor_id integer not null,
    change varchar not null,
    place integer not null,
    support_a double not null,
    support_b double not null
);

-- The finished splits of a control. `place` is the word's place in the sorted shared vocabulary,
-- and `shared` counts the neighbours that the two parts have in common at k = 1, 2, ...
create table store.control_words (
    analysis_id integer not null,
    split integer not null,
    place integer not null,
    agreement double,
    count_a bigint not null,
    count_b bigint not null,
    shared smallint[] not null
);

-- An ensemble is paired with itself for the pairs of its own runs.
create table store.space_pairs (
    analysis_id integer not null,
    ensemble_id integer not null,
    other_ensemble_id integer not null,
    run_a integer not null,
    run_b integer not null,
    k integer not null,
    words integer not null,
    overlap double not null,
    jaccard double not null,
    rank_biased_overlap double not null,
    procrustes_distance double not null,
    eigenspace_overlap double not null,
    cka double
);
