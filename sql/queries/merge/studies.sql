select study, list(ensemble) as ensembles
from wordstab_other.store.study_ensembles
join wordstab_other.store.studies using (study_id)
join wordstab_other.store.ensembles using (ensemble_id)
group by study
