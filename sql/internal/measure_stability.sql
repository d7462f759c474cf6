-- One row per word that every run of an ensemble has: its stability and standard error, and the
-- jackknife error of the mean over all words. docs/methods.md has the method.
create macro store.measure_stability(of_ensemble, at_k) as table

with by_run as materialized (
    from store.shared_by_run(of_ensemble, at_k)
),

-- Integer sums, so that the result does not depend on the order of addition.
totals as (
    select word_id, count(*) as n, sum(shared) as total, sum(shared * shared) as squares
    from by_run
    group by word_id
    having n >= 2
),

run_totals as (
    select count(*) as words, sum(shared) as shared from by_run group by run_id
),

of_mean as (
    select var_pop(shared / words order by shared) as run_variance from run_totals
),

words as (
    select
        word_id,
        n,
        total / (at_k * n * (n - 1)) as stability,
        n * squares - total * total as spread,
        -- A share varies most near a half. The 2s keep a stability of 0 or 1 from having no error.
        (total + 2 * n) * (at_k * n * (n - 1) - total + 2 * n) as expected_spread,
        case when n >= 3 then 4 / (at_k * at_k * (n - 1) * (n - 2) * (n - 2)) end as to_jackknife
    from totals
),

-- A few runs say little of one word, so words as stable count for 25 runs more.
borrowed as (
    select
        *,
        expected_spread * (sum(spread) over () / sum(expected_spread) over ()) as usual_spread,
        ((n - 1) * spread + 25 * usual_spread) / (n + 24) / (n * n) as variance,
        -- The jackknife counts a pair's own part more than twice.
        store.variance_with(n) / (store.variance_with(n) + 2 / ((n - 1) * (n - 2))) as correction
    from words
)

select
    word_id,
    stability,
    sqrt(correction * to_jackknife * variance) as std_error,
    sqrt(to_jackknife * run_variance) as error_of_mean
from borrowed, of_mean
