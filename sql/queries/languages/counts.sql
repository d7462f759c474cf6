select count(*) as languages, count(wals_code) as matched
from store.wals_matches
where iso639_3 in (
    select iso639_3 from store.language_ensembles where list_contains($studies, study)
)
