-- One row per ensemble, k and word among the 20 most and the 20 least stable of its 1,000 most
-- frequent content words. Rare words are left out because they would fill both lists. Without a
-- corpus, it takes the 1,000 words that the database met first.
-- extreme: most or least.
-- place: Place in that list, from 1.
with frequent as (
    select ensemble_id, k, word_id, stability, frequency, pos
    from store.scored_words
    join (select ensemble_id, corpus_id from store.ensembles) using (ensemble_id)
    left join store.content_words using (corpus_id, word_id)
    where coalesce(is_content, true)
    qualify row_number() over (
        partition by ensemble_id, k order by frequency desc nulls last, word_id
    ) <= 1000
),

placed as (
    select
        *,
        row_number() over (partition by ensemble_id, k order by stability desc, word) as from_top,
        count(*) over (partition by ensemble_id, k) + 1 - from_top as from_bottom
    from frequent
    join store.words using (word_id)
)

select
    ensemble,
    k,
    case when from_top <= from_bottom then 'most' else 'least' end as extreme,
    least(from_top, from_bottom) as place,
    word,
    stability,
    frequency,
    pos
from placed
join store.ensembles using (ensemble_id)
where least(from_top, from_bottom) <= 20
