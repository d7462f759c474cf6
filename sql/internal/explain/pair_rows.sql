-- One row per word that all of a study's runs have, and unordered pair of its ensembles, with the
-- features of the data and the algorithms. They are symmetric, so `copies` stands for the orders.
create macro store.pair_rows(study_name, at_k) as table

with members as materialized (
    select
        ensemble_id,
        corpus_id,
        settings ->> 'algorithm' as algorithm,
        coalesce((settings ->> 'min_count')::integer, 5) as min_count,
        max(dim) as dim
    from store.studies
    join store.study_ensembles using (study_id)
    join store.ensembles using (ensemble_id)
    join store.runs using (ensemble_id)
    where study = study_name
    group by all
),

member_runs as (
    select run_id from store.runs semi join members using (ensemble_id)
),

shared_words as materialized (
    select word_id
    from store.run_words
    semi join member_runs using (run_id)
    group by word_id
    having count(*) = (select count(*) from member_runs)
),

uses as materialized (
    select
        ensemble_id,
        word_id,
        case when corpus_id is null then null else coalesce(frequency, 0) end as frequency,
        case when corpus_id is not null then log10(coalesce(frequency, 1)) end as log_frequency,
        coalesce(frequency, 0) / tokens as share,
        coalesce(first_sentence, sentences) / sentences as position
    from members
    cross join shared_words
    left join store.corpora using (corpus_id)
    left join store.corpus_words using (corpus_id, word_id)
),

vocabularies as materialized (
    select corpus_id, min_count, word_id
    from (select distinct corpus_id, min_count from members)
    join store.corpus_words using (corpus_id)
    where frequency >= min_count
),

sized as (
    from members
    left join (select corpus_id, min_count, count(*) as size from vocabularies group by all)
        using (corpus_id, min_count)
),

intersections as (
    select [a.corpus_id, a.min_count, b.corpus_id, b.min_count] as of_pair, count(*) as common
    from vocabularies as a
    join vocabularies as b using (word_id)
    group by a.corpus_id, a.min_count, b.corpus_id, b.min_count
),

ensemble_features as materialized (
    select
        a.ensemble_id as a_id,
        b.ensemble_id as b_id,
        greatest(a.size, b.size) as higher_vocabulary,
        least(a.size, b.size) as lower_vocabulary,
        abs(a.size - b.size) as vocabulary_difference,
        common / (a.size + b.size - common) as vocabulary_overlap,
        a.corpus_id = b.corpus_id as same_domain,
        a.algorithm = b.algorithm as same_algorithm,
        greatest(a.dim, b.dim) as higher_dimension,
        least(a.dim, b.dim) as lower_dimension,
        abs(a.dim - b.dim) as dimension_difference,
        a.dim = b.dim as same_dimension
    from sized as a
    join sized as b on a.ensemble_id <= b.ensemble_id
    left join intersections on of_pair = [a.corpus_id, a.min_count, b.corpus_id, b.min_count]
),

targets as not materialized (
    select ensemble_id as a_id, other_ensemble_id as b_id, word_id, pair_words.stability
    from store.pair_words
    join store.pairs using (pair_id)
    where k = at_k
    union all
    select ensemble_id, ensemble_id, word_id, stability
    from store.stabilities
    where k = at_k
)

select
    targets.word_id,
    stability,
    case when a_id = b_id then 1 else 2 end as copies,
    greatest(a.frequency, b.frequency) as higher_frequency,
    least(a.frequency, b.frequency) as lower_frequency,
    abs(a.frequency - b.frequency) as frequency_difference,
    greatest(a.share, b.share) as higher_normalized_frequency,
    least(a.share, b.share) as lower_normalized_frequency,
    abs(a.share - b.share) as normalized_frequency_difference,
    greatest(a.log_frequency, b.log_frequency) as higher_log_frequency,
    least(a.log_frequency, b.log_frequency) as lower_log_frequency,
    abs(a.log_frequency - b.log_frequency) as log_frequency_difference,
    greatest(a.position, b.position) as higher_position,
    least(a.position, b.position) as lower_position,
    abs(a.position - b.position) as position_difference,
    ensemble_features.*
from targets
join ensemble_features using (a_id, b_id)
join uses as a on a_id = a.ensemble_id and targets.word_id = a.word_id
join uses as b on b_id = b.ensemble_id and targets.word_id = b.word_id
