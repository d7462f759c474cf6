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
