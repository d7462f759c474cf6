-- A fingerprint of what an analysis of these studies reads.
select
    bit_xor(hash(study, run_id, iso639_3, wals_code, family)) as runs,
    (select bit_xor(hash(wals_values)) from store.wals_values) as wals
from store.language_ensembles
join store.runs using (ensemble_id)
join store.wals_matches using (iso639_3)
where list_contains($studies, study)
