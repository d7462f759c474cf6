-- How well WALS features explain a study's languages
select * from language_regressions where study = :study
