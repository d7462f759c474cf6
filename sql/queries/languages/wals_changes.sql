-- How many languages, features and values are new, gone or changed from those stored.
with languages as (
    select * from store.wals_languages union all by name select * from new_languages
),

features as (
    select * from store.wals_features union all by name select * from new_features
),

cells as (
    select * from store.wals_values union all by name select * from new_values
)

select
    exists (from store.wals_languages) as is_stored,
    (
        select count(distinct wals_code)
        from (select columns(*) from languages group by all having count(*) = 1)
    ) as languages,
    (
        select count(distinct wals_feature)
        from (select columns(*) from features group by all having count(*) = 1)
    ) as features,
    (
        select count(distinct (wals_code, wals_feature))
        from (select columns(*) from cells group by all having count(*) = 1)
    ) as "values"
