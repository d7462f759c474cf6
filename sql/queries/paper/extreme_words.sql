-- An ensemble's most and least stable content words, with their errors and citable neighbours.
with extremes as materialized (
    from extreme_words where ensemble = $ensemble and k = $k
),

cited as (
    select
        word,
        list(
            neighbor || ' (' || concat_ws(', ', runs, documents) || ')'
            order by runs desc, mean_rank, neighbor
        ) as citable
    from consensus_neighbors
    where ensemble = $ensemble and k = $k and word in (select word from extremes) and is_citable
    group by word
)

select
    extreme, place, word, k, extremes.stability, std_error, frequency, citable,
    case when corpus is null then 'first 1,000 words' else '1,000 most frequent content words' end
        as among
from extremes
join stabilities using (ensemble, k, word)
join ensembles using (ensemble)
left join cited using (word)
order by extreme desc, place
