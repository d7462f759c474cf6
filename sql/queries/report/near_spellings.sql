-- The words of every run that are spelled most like a word. `is_variant` marks another case or accent.
with candidates as (
    select words.word, frequency, lower(strip_accents(words.word)) as plain
    from store.run_words
    join store.runs using (run_id)
    join store.ensembles using (ensemble_id)
    join store.words using (word_id)
    left join store.corpus_words using (corpus_id, word_id)
    where ensemble_id = $ensemble_id
    group by all
    having count(*) = $runs
)

select word, plain = lower(strip_accents($word)) as is_variant
from candidates
where damerau_levenshtein(plain, lower(strip_accents($word))) <= 1 + length($word) // 5
order by damerau_levenshtein(plain, lower(strip_accents($word))), frequency desc, word
limit 5
