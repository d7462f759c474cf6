-- What some letters may stand for
-- Each word with those letters, whatever its case or accents, in each ensemble that learned it or whose
-- corpus has it. It is exact if it differs in nothing, or in capitals that the ensemble does not keep.
with candidates as (
    select word from site_words where folded = fold(:letters)
    union values (as_stored(:letters)), (lowercase(:letters, null)), (lowercase(:letters, 'tur'))
),

found as (
    select
        candidates.word, ensembles.ensemble, ensembles.corpus, language_name, setup, vary, runs,
        min_count, features.frequency,
        exists (
            select 1 from neighbor_lists
            where ensemble = ensembles.ensemble and word = candidates.word
        ) as is_learned,
        candidates.word in (:letters, as_stored(:letters))
            or is_lowercased and candidates.word = lowercase(:letters, language) as is_exact
    from candidates
    cross join ensembles
    join site_ensembles using (ensemble)
    left join corpora using (corpus)
    left join word_features as features
        on ensembles.corpus = features.corpus and candidates.word = features.word
    where :ensemble in ('', ensembles.ensemble)
)

select * from found
where is_learned or is_exact and frequency is not null
order by is_exact desc, word = :letters desc, runs = 1, frequency desc, runs desc, ensemble
