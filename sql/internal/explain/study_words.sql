-- One row per word that all of a study's runs have, with its features in the corpus that uses it
-- most, since corpora with tags of their own may disagree.
create macro store.study_words(study_name) as table

with members as (
    select corpus_id, run_id
    from store.studies
    join store.study_ensembles using (study_id)
    join store.ensembles using (ensemble_id)
    join store.runs using (ensemble_id)
    where study = study_name
),

shared_words as (
    select word_id
    from store.run_words
    semi join members using (run_id)
    group by word_id
    having count(*) = (select count(*) from members)
),

features as (
    select word_id, corpus_id, pos, secondary_pos, pos_count, senses, syllables
    from store.known_words
    semi join members using (corpus_id)
    semi join shared_words using (word_id)
    qualify row_number() over (partition by word_id order by frequency desc, corpus_id) = 1
)

from shared_words
join store.words using (word_id)
left join features using (word_id)
