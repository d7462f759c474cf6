insert into store.digests
with facts as (
    select wals_languages::varchar as fact from store.wals_languages
    union all
    select wals_features::varchar from store.wals_features
    union all
    select wals_values::varchar from store.wals_values
    union all
    select wals_overrides::varchar from store.wals_overrides
)

select 'wals', $name, 'content', md5(string_agg(fact, ' ' order by fact)) from facts having count(*) > 0
