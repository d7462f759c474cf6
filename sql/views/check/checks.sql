-- One row per check that `wordstab check --series` stored. It stays when its vectors are gone.
-- passed: Whether the check passed.
-- failures: What failed, such as overlap or slice_coverage.
-- a: The old vectors: a file or an ensemble.
-- b: The new vectors.
-- metric: How nearness was measured: cosine, dot or l2.
-- k: How many nearest neighbours were compared; of several, the one with the lowest overlap.
-- coverage: Share of the old or listed items that both sides have.
-- words: Number of old or listed items.
-- new_words: Number of items that only the new vectors have.
-- new_share: Share of the new top k that those items take.
-- dropped_share: Share of the old top k that was held by items which are gone.
-- result: The whole result, as `wordstab check --json` prints it.
select
    series,
    row_number() over (partition by series order by checked_at) as check_number,
    release,
    checked_at,
    (result ->> 'passed')::boolean as passed,
    result ->> '$.failures[*]' as failures,
    result ->> 'a' as a,
    result ->> 'b' as b,
    result ->> 'metric' as metric,
    (result ->> 'k')::integer as k,
    (result ->> 'mean_overlap')::double as mean_overlap,
    (result ->> 'overlap_low')::double as overlap_low,
    (result ->> 'overlap_high')::double as overlap_high,
    (result ->> 'min_overlap')::double as min_overlap,
    (result ->> 'coverage')::double as coverage,
    (result ->> 'words')::integer as words,
    (result ->> 'new_words')::integer as new_words,
    (result ->> 'new_share')::double as new_share,
    (result ->> 'dropped_share')::double as dropped_share,
    result
from store.checks
