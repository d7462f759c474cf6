create or replace temporary table measured as from store.measure_stability($ensemble_id, $k);

insert into store.stabilities
select $ensemble_id, $k, word_id, stability, std_error from measured order by word_id;

insert into store.ensemble_scores by name
with lists as (
    select count(*) as neighbors, count(distinct similarity) as cosines
    from store.neighbors
    join store.runs using (run_id)
    -- Trained vectors do not tie.
    where ensemble_id = $ensemble_id and rank <= $k and source is not null
    group by run_id, word_id
)

select
    $ensemble_id as ensemble_id,
    $k as k,
    (select any_value(error_of_mean) from measured) as std_error,
    1 - sum(cosines) / sum(neighbors) as tied_share
from lists;

drop table measured
