-- One row per ensemble that has a run, with its setup: the algorithm, then each other setting that
-- was changed. The seed is left out, since another seed is only more runs of the same kind.
with described as (
    select
        ensemble_id,
        coalesce(settings ->> 'algorithm', 'imported') as algorithm,
        list_transform(
            list_sort(list_filter(json_keys(changes), lambda name: name not in ('algorithm', 'seed'))),
            lambda name: replace(name, '_', ' ') || ' ' || (changes ->> name)
        ) as others
    from store.ensembles
),

run_totals as (
    select ensemble_id, count(*) as runs, max(dim) as dim
    from store.runs
    group by ensemble_id
)

select
    ensemble_id,
    runs,
    dim,
    array_to_string(
        [algorithm] || case when algorithm = 'imported' then ['dim ' || dim] else others end, ', '
    ) as setup
from described
join run_totals using (ensemble_id)
