-- How well a study's model explains stability between its ensembles
select * from regression_fits where analysis = 'pairs' and subject = :study
