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
    is_approximate boolean not null,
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
    recall double,
    versions json not null,
    vectors_file varchar not null,
    created_at timestamp not null -- UTC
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


-- Languages and WALS

create table store.language_names (
    iso639_3 varchar not null,
    language_name varchar not null
);

create table store.wals_languages (
    wals_code varchar not null,
    wals_name varchar not null,
    iso_codes varchar[] not null,
    glottocode varchar,
    family varchar,
    genus varchar,
    macroarea varchar,
    latitude double,
    longitude double
);

create table store.wals_features (
    wals_feature varchar not null,
    feature_name varchar not null,
    area varchar
);

create table store.wals_values (
    wals_code varchar not null,
    wals_feature varchar not null,
    value_number integer not null,
    value varchar not null
);

-- The user's own matches. A NULL entry leaves the language unmatched.
create table store.wals_overrides (
    iso639_3 varchar not null,
    wals_code varchar
);

create table store.language_analyses (
    analysis_id integer not null,
    k integer not null,
    r2_std_error double not null,
    permuted_r2 double not null,
    r2_p_value double not null,
    verdict varchar not null
);

-- The rows of the regression, one for each WALS entry.
create table store.language_scores (
    analysis_id integer not null,
    wals_code varchar not null,
    score double not null,
    log_tokens_per_word double not null
);

create table store.language_predictions (
    analysis_id integer not null,
    held_out varchar not null,
    predictor varchar not null,
    wals_code varchar not null,
    predicted double not null
);

create table store.language_comparisons (
    analysis_id integer not null,
    held_out varchar not null,
    predictor varchar not null,
    baseline varchar not null,
    gain double not null,
    gain_low double not null,
    gain_high double not null,
    p_value double not null,
    finding varchar not null
);

create table store.language_intervals (
    model_id integer not null,
    predictor varchar not null,
    feature varchar not null,
    low double not null,
    high double not null
);

-- The WALS values behind each column of the fitted design matrix.
create table store.language_columns (
    analysis_id integer not null,
    feature varchar not null,
    wals_feature varchar not null,
    value_number integer not null
);


-- Word features, and the models that explain stability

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


-- Comparisons

create table store.comparisons (
    analysis_id integer not null,
    ensemble_id integer not null,
    other_ensemble_id integer not null,
    noise varchar not null,
    splits integer,
    min_count integer,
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


-- Downstream tasks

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
    majority_score double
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
    cosine_std_dev double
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


-- Contextual encoders

create table store.paraphrase_sets (
    paraphrase_set_id integer primary key default nextval('store.ids'),
    paraphrases varchar not null,
    language varchar not null,
    digest varchar not null
);

create table store.paraphrase_pairs (
    paraphrase_set_id integer not null,
    pair integer not null,
    -- Words joined by single spaces.
    phrase_a varchar not null,
    phrase_b varchar not null,
    rating double,
    ppdb_score double,
    is_paraphrase boolean,
    -- Positions in both phrases, from 0. NULL where the pair is not aligned.
    links integer[][],
    possible_links integer[][]
);

-- One encoder on one set. Its pairs arrive in chunks.
create table store.encodings (
    analysis_id integer not null,
    paraphrase_set_id integer not null,
    encoder varchar not null,
    revision varchar not null,
    layers integer not null,
    chunks_done integer not null,
    is_complete boolean not null
);

-- Each list has the embedding layer, the encoder's layers, and last those layers concatenated.
create table store.encoded_pairs (
    analysis_id integer not null,
    pair integer not null,
    pieces_a integer not null,
    pieces_b integer not null,
    cosines float[] not null,
    intra_similarities float[] not null,
    -- phrase_a against phrase_b of another pair: as wholes, and one word drawn from each.
    random_pair integer,
    random_cosines float[] not null,
    random_word_cosines float[] not null
);

create table store.encoded_words (
    analysis_id integer not null,
    pair integer not null,
    position_a integer not null,
    position_b integer not null,
    word_a varchar not null,
    word_b varchar not null,
    is_aligned boolean not null,
    is_same boolean not null,
    is_one_to_one boolean,
    cosines float[] not null
);

-- A static ensemble on the pairs that it covers, with a cosine for each run.
create table store.baseline_pairs (
    analysis_id integer not null,
    paraphrase_set_id integer not null,
    ensemble_id integer not null,
    pair integer not null,
    cosines float[] not null
);
