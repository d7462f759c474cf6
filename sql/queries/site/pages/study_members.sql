-- The ensembles of a study
select ensemble from study_ensembles where study = :study order by ensemble
