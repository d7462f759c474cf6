-- How well an ensemble's word features explain its stability
select * from word_models where ensemble = :ensemble
