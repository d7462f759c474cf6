-- One study
select study, ensembles, corpora from studies where study = :study
