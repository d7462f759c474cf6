-- One row per study, k and pair of its corpora in one language.
-- corpus_a: Name of the first corpus.
-- corpus_b: Name of the second corpus.
-- stability_a: Mean stability of the first.
-- stability_b: Mean stability of the second.
-- difference: Absolute difference between the two means.
-- histogram_overlap: Area that their 5-point histograms have in common, from 0 to 1.
-- words: Number of words that are scored in both.
-- correlation: Pearson correlation between those words' stabilities in the two.
with pairs as materialized (
    select
        study, iso639_3, k,
        a.corpus as corpus_a, b.corpus as corpus_b,
        a.mean_stability as stability_a, b.mean_stability as stability_b
    from translation_stability as a
    join translation_stability as b using (study, iso639_3, k)
    where a.corpus < b.corpus
),

shapes as (
    select study, k, a.corpus as corpus_a, b.corpus as corpus_b, sum(least(a.share, b.share)) as area
    from store.translation_histogram as a
    join store.translation_histogram as b using (study, iso639_3, k, min_stability)
    where a.corpus < b.corpus
    group by all
),

word_scores as materialized (
    select study, iso639_3, corpus, k, word_id, avg(stability) as stability
    from store.language_ensembles
    semi join pairs using (study, iso639_3)
    join store.stabilities using (ensemble_id)
    group by all
),

shared as (
    select
        study, k, a.corpus as corpus_a, b.corpus as corpus_b,
        count(*) as words, store.correlation(a.stability, b.stability) as correlation
    from word_scores as a
    join word_scores as b using (study, iso639_3, k, word_id)
    where a.corpus < b.corpus
    group by all
)

select
    pairs.*,
    abs(stability_a - stability_b) as difference,
    coalesce(area, 0) as histogram_overlap,
    coalesce(words, 0) as words,
    correlation
from pairs
left join shapes using (study, k, corpus_a, corpus_b)
left join shared using (study, k, corpus_a, corpus_b)
