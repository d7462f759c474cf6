-- The cells that are 1 in each study's design matrix, a row for each WALS value behind a cell.
-- The argument names a relation of distinct (study, wals_code).
create macro store.design_of(members) as table

with recursive known as materialized (
    select study, wals_code, wals_feature, value_number, value
    from query_table(members)
    join store.wals_values using (wals_code)
    qualify 4 * count(*) over (partition by study, wals_code)
        >= (select count(*) from store.wals_features)
),

sizes as (
    select study, count(distinct wals_code) as n from known group by study
),

value_counts as (
    select study, wals_feature, value_number, value, n, count(*) as holders
    from known
    join sizes using (study)
    group by all
),

kept_values as (
    select *
    from value_counts
    window feature as (partition by study, wals_feature)
    qualify holders >= 5
        and 4 * sum(holders) over feature >= n
        and count(*) filter (holders >= 5) over feature >= 2
),

numbered as materialized (
    select
        kept_values.*,
        wals_feature || ' ' || feature_name || ': ' || value as label,
        row_number() over (
            order by study, length(wals_feature), wals_feature, value_number
        ) as place
    from kept_values
    join store.wals_features using (wals_feature)
),

ones as materialized (
    select study, wals_code, place
    from known
    join numbered using (study, wals_feature, value_number)
),

together as (
    select a.place, b.place as other_place, count(*) as shared
    from ones as a
    join ones as b using (study, wals_code)
    group by all
),

links as materialized (
    -- Pearson's r > 0.8 for two binary columns, squared so that it is exact in integers.
    select together.place, other_place
    from together
    join numbered as a on a.place = together.place
    join numbered as b on b.place = other_place
    where a.n * shared > a.holders * b.holders
        and 25 * (a.n * shared - a.holders * b.holders) * (a.n * shared - a.holders * b.holders)
        > 16 * a.holders * (a.n - a.holders) * b.holders * (b.n - b.holders)
),

reached (place, other_place) as (
    select place, place from numbered
    union
    select reached.place, links.other_place
    from reached
    join links on links.place = reached.other_place
),

grouped as (
    select place, min(other_place) as first_place, count(*) - 1 as others
    from reached
    group by place
)

select
    ones.study,
    wals_code,
    leader.label || case when others > 0 then ' (+' || others || ' more)' else '' end as feature,
    member.wals_feature,
    member.value_number
from ones
join grouped using (place)
join numbered as member using (place)
join numbered as leader on leader.place = first_place
