-- One row per ensemble, treebank, tagger, k, and bands of frequency and stability.
-- min_frequency: Lower edge of the band, a power of ten; NULL for imported vectors.
-- min_stability: Lower edge of the band, 0.2 wide.
-- tuned_cosine: Mean cosine of a word's vector before and after tuning.
select
    ensemble, benchmark, method, k,
    store.tenfold_band(frequency) as min_frequency,
    store.stability_band(stability) as min_stability,
    count(*) as words,
    sum(test_tokens)::bigint as test_tokens,
    sum(errors) / nullif(sum(test_tokens), 0) as error_rate,
    avg(tuned_cosine) as tuned_cosine
from tagging_errors
where stability is not null
group by all
