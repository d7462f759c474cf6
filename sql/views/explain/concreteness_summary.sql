-- One row per ensemble that `analyze concreteness` has looked at.
-- nouns: Number of nouns that have a rating.
-- frequency_stability: Spearman's correlation between frequency and stability.
-- frequency_concreteness: Spearman's correlation between frequency and concreteness.
-- concreteness_stability: Spearman's correlation between concreteness and stability.
-- extreme_nouns: Nouns at each end of the ratings: 1,000, or a quarter if that is fewer.
-- concrete_rating: Mean rating of the most concrete of those.
-- concrete_neighbor_rating: Mean rating of their neighbours.
-- abstract_rating: Mean rating of the most abstract.
-- abstract_neighbor_rating: Mean rating of their neighbours.
-- gap_nouns: Nouns rated above 4.2 whose gap_correlation has a p-value under 0.05.
-- gap_positive_share: Share of those whose correlation is positive, from 0 to 1.
with ranked as (
    select
        *,
        rank() over by_frequency + count(*) over by_frequency as frequency_rank,
        rank() over by_stability + count(*) over by_stability as stability_rank,
        rank() over by_rating + count(*) over by_rating as rating_rank,
        row_number() over (partition by ensemble order by concreteness, word) as place,
        count(*) over (partition by ensemble) as nouns,
        least(1000, nouns // 4) as extreme_nouns,
        concreteness > 4.2 and store.is_significant(gap_p_value) as has_gap_effect
    from noun_concreteness
    window
        by_frequency as (partition by ensemble order by frequency),
        by_stability as (partition by ensemble order by stability),
        by_rating as (partition by ensemble order by concreteness)
)

select
    ensemble,
    k,
    nouns,
    store.correlation(frequency_rank, stability_rank) as frequency_stability,
    store.correlation(frequency_rank, rating_rank) as frequency_concreteness,
    store.correlation(rating_rank, stability_rank) as concreteness_stability,
    extreme_nouns,
    avg(concreteness) filter (place > nouns - extreme_nouns) as concrete_rating,
    avg(neighbor_concreteness) filter (place > nouns - extreme_nouns) as concrete_neighbor_rating,
    avg(concreteness) filter (place <= extreme_nouns) as abstract_rating,
    avg(neighbor_concreteness) filter (place <= extreme_nouns) as abstract_neighbor_rating,
    count(*) filter (has_gap_effect) as gap_nouns,
    avg((gap_correlation > 0)::integer) filter (has_gap_effect) as gap_positive_share
from ranked
group by ensemble, k, nouns, extreme_nouns
