-- An ensemble's most and least stable content words, with their errors.
select
    extreme, place, word, k, extreme_words.stability, std_error, frequency, runs,
    case when corpus is null then 'first 1,000 words' else '1,000 most frequent content words' end
        as among
from extreme_words
join stabilities using (ensemble, k, word)
join ensembles using (ensemble)
where ensemble = $ensemble and k = $k
order by extreme desc, place
