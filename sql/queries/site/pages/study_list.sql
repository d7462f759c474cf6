-- The studies
select study, ensembles, corpora from studies where ensembles > 0 order by study
