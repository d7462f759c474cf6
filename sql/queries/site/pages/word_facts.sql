-- One word
-- Its stability, and how many words of like frequency are less stable.
select
    ensembles.ensemble, :word as word, scores.k, scores.stability, scores.std_error,
    features.frequency, features.pos,
    band.min_frequency, band.band_words, band.words_below, band.words as words_equal
from ensembles
left join word_features as features
    on ensembles.corpus = features.corpus and features.word = :word
left join stabilities as scores
    on ensembles.ensemble = scores.ensemble and scores.word = :word and scores.k = :k
left join stability_percentiles as band
    on ensembles.ensemble = band.ensemble
    and scores.k = band.k
    and scores.stability = band.stability
    and coalesce(features.frequency, 0) between band.min_frequency
        and max(2 * band.min_frequency - 1, 0)
where ensembles.ensemble = :ensemble
