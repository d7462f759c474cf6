-- One row per paraphrase set, encoder, layer, group of words and level of a breakdown.
select
    paraphrases, encoder, layer, word_group, breakdown, level,
    count(*) as word_pairs,
    avg(cosine) as mean_cosine,
    stddev_samp(cosine) as cosine_std_dev
from store.word_levels
group by all
