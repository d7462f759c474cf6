-- SQLite. What a site holds beside its copies of the public views.
pragma page_size = 16384;

create table neighbor_lists (
    ensemble text, run integer, word text, neighbors text, similarities text
);

create table example_sentences (corpus text, word text, document text, sentence text, marks text);

create table site_words (
    folded text, word text, frequency integer, ensembles integer, backwards text
);

create table site_ensembles (
    ensemble text primary key, language_name text, is_lowercased integer
);

create table site_corpora (
    corpus text primary key, language_name text, is_lowercased integer, min_count integer
);

create table site_tested_words (corpus text, word text);

create table site_charts (
    chart text, subject text, svg text, rows text, primary key (subject, chart)
);

create view neighbors as
select
    ensemble,
    run,
    word,
    listed.key + 1 as rank,
    listed.value as neighbor,
    json_extract(similarities, listed.fullkey) as similarity
from neighbor_lists, json_each(neighbors) as listed;

-- Grouped inside a subquery for each word, so that a first page of rows needs no full scan.
create view consensus_neighbors as
select
    scored.ensemble,
    scored.word,
    scored.k,
    json_extract(found.value, '$[0]') as neighbor,
    1.0 * json_extract(found.value, '$[1]') / ensembles.runs as support,
    1.0 * json_extract(found.value, '$[2]') / json_extract(found.value, '$[1]') as mean_rank,
    json_extract(found.value, '$[3]') as mean_similarity,
    json_extract(found.value, '$[1]') as runs,
    uses.frequency,
    uses.documents,
    -- The rule of internal/is_citable.sql.
    4 * json_extract(found.value, '$[1]') >= 3 * ensembles.runs and coalesce(uses.documents >= 10, 1)
        as is_citable
from stabilities as scored
join ensembles on scored.ensemble = ensembles.ensemble
cross join json_each((
    select json_group_array(json_array(neighbor, lists, ranks, mean_similarity))
    from (
        select neighbor, count(*) as lists, sum(rank) as ranks,
            avg(similarity) as mean_similarity
        from neighbors
        where ensemble = scored.ensemble and word = scored.word and rank <= scored.k
        group by neighbor
        order by lists desc, ranks
    )
)) as found
left join word_features as uses
    on ensembles.corpus = uses.corpus and uses.word = json_extract(found.value, '$[0]');
