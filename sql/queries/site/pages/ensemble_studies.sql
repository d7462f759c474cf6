-- The studies that an ensemble belongs to
select study from study_ensembles where ensemble = :ensemble order by study
