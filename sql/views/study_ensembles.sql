-- One row per study and ensemble. A study is a named set of ensembles that may be compared or pooled.
select study, ensemble
from store.study_ensembles
join store.studies using (study_id)
join store.ensembles using (ensemble_id)
