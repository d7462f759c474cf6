-- An ensemble and a word to take examples from
-- The ensemble that is named, or one of the study that is. Among several, the largest in the language
-- of these pages, if there is one.
select ensemble, scores.k, word, 20 as at_least
from extreme_words
join ensemble_stability as scores using (ensemble, k)
join ensembles using (ensemble)
left join corpora using (corpus)
where extreme = 'most' and place = 1
order by
    ensemble = :ensemble desc,
    ensemble in (select ensemble from study_ensembles where study = :study) desc,
    language is 'eng' desc, k != 10, k, scores.words desc, runs desc, ensemble
limit 1
