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
