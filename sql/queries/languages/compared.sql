-- The ensembles by which a study's languages are compared.
select ensemble, setup
from store.language_ensembles
join store.ensembles using (ensemble_id)
where study = $study
