-- One row per set of paraphrases.
-- language: ISO 639-3 code of the set's language.
-- pairs: Number of pairs of phrases.
-- phrases: Number of distinct phrases.
-- rated_pairs: Number of pairs with a human rating.
-- aligned_pairs: Number of pairs with word alignments.
-- mean_words: Mean number of words in a phrase.
with sides as (
    select paraphrase_set_id, unnest([phrase_a, phrase_b]) as phrase, rating, len(links) as links
    from store.paraphrase_pairs
)

select
    paraphrases,
    language,
    count(*) // 2 as pairs,
    count(distinct phrase) as phrases,
    count(rating) // 2 as rated_pairs,
    count(links) // 2 as aligned_pairs,
    avg(len(string_split(phrase, ' '))) as mean_words
from sides
join store.paraphrase_sets using (paraphrase_set_id)
group by paraphrases, language
