-- One row per language of a corpus, with its WALS entry if it has one.
with wanted as (
    select distinct language as iso639_3 from store.corpora where language is not null
),

listed as (
    select unnest(iso_codes) as listed_code, wals_code from store.wals_languages
),

coverage as (
    select wals_code, count(*) as wals_features from store.wals_values group by wals_code
),

candidates as (
    select iso639_3, wals_code, 'iso' as matched_by
    from wanted
    join listed on listed_code = iso639_3
    union all
    select iso639_3, wals_code, 'macrolanguage'
    from wanted
    join store.iso_relatives using (iso639_3)
    join listed on listed_code = relative
),

best as (
    -- A standard language is often listed under a related code, and only dialects under its own.
    select iso639_3, wals_code, matched_by
    from candidates
    left join coverage using (wals_code)
    qualify row_number() over (
        partition by iso639_3 order by wals_features desc nulls last, matched_by, wals_code
    ) = 1
),

chosen as (
    select iso639_3, wals_code, 'override' as matched_by from store.wals_overrides
    union all
    select * from best anti join store.wals_overrides using (iso639_3)
)

select
    iso639_3,
    coalesce(language_name, wals_name, iso639_3) as language_name,
    wals_code,
    wals_name,
    matched_by,
    case when wals_code is null then null else coalesce(wals_features, 0) end as wals_features,
    family,
    genus,
    macroarea,
    latitude,
    longitude
from wanted
left join chosen using (iso639_3)
left join store.language_names using (iso639_3)
left join store.wals_languages using (wals_code)
left join coverage using (wals_code)
