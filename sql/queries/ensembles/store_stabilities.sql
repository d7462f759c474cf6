insert into store.stabilities
select $ensemble_id, $k, word_id, stability, std_error
from store.measure_stability($ensemble_id, $k)
order by word_id
