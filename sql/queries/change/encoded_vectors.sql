-- One row per wanted place. Two commands at once may each have stored it.
select distinct on (place) vector
from store.encoded_uses
semi join wanted using (place)
where analysis_id = $analysis_id
order by place
