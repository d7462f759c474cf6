-- One row per study: a named set of ensembles that may be compared or pooled.
-- ensembles: Number of ensembles.
-- corpora: Number of corpora that they were trained on.
select study, count(ensemble_id) as ensembles, count(distinct corpus_id) as corpora
from store.studies
left join store.study_ensembles using (study_id)
left join store.ensembles using (ensemble_id)
group by study
