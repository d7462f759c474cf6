-- One row per language of the studies that is not in the fitted regression.
with fitted as (
    select wals_code
    from store.language_scores
    join store.analyses using (analysis_id)
    where subject = $study
)

select iso639_3, language_name, wals_code, wals_features
from store.wals_matches
anti join fitted using (wals_code)
where iso639_3 in (
    select iso639_3 from store.language_ensembles where list_contains($studies, study)
)
order by iso639_3
