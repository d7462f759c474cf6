-- One row per entry of the World Atlas of Language Structures (Dryer and Haspelmath, CC BY 4.0).
-- iso_codes: The ISO 639-3 codes that the entry covers, separated by spaces.
-- glottocode: The entry's code in Glottolog.
with coverage as (
    select wals_code, count(*) as wals_features from store.wals_values group by wals_code
)

select
    wals_code,
    wals_name,
    nullif(array_to_string(iso_codes, ' '), '') as iso_codes,
    glottocode,
    family,
    genus,
    macroarea,
    latitude,
    longitude,
    coalesce(wals_features, 0) as wals_features
from store.wals_languages
left join coverage using (wals_code)
