-- The words that every run has, frequent enough and of an open class. Where most words have no
-- known part of speech, all classes are kept. With a single run, stability is NULL.
with members as (
    select run_id from store.runs where ensemble_id = $ensemble_id
),

scored as (
    select word_id
    from store.run_words
    semi join members using (run_id)
    group by word_id
    having count(*) = $runs
),

features as (
    select word_id, frequency, entropy, pos, senses, concreteness
    from store.known_words
    where corpus_id = $corpus_id
)

select word_id, word, stability, features.* exclude (word_id)
from scored
join store.words using (word_id)
left join store.measure_stability($ensemble_id, $k) using (word_id)
left join features using (word_id)
where $corpus_id is null or frequency >= $min_count
qualify $all_words
    or pos in ('NOUN', 'PROPN', 'VERB', 'ADJ', 'ADV')
    or 2 * count(pos) over () < count(*) over ()
order by word
