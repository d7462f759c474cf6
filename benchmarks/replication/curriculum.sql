-- The units are words.
select ensemble || ', stability' as figure,
    count(*) as count, avg(stability) as mean, stddev(stability) as std_dev
from stabilities
where k = 10
group by ensemble
order by figure;

-- The units are runs.
select concat_ws(', ', benchmark, method, ensemble) as figure,
    runs as count, mean_score as mean, score_std_dev as std_dev
from quality_and_stability
where k = 10
order by figure;

-- The units are pairs of words, each with the stability of its less stable word.
with ranked as (
    select benchmark,
        rank() over (partition by benchmark order by least(stability_a, stability_b)) as stability,
        rank() over (partition by benchmark order by error) as error
    from word_pair_errors
    where ensemble = 'wiki' and k = 10
)

select benchmark || ', stability and error' as figure,
    count(*) as count, corr(stability, error) as correlation
from ranked
group by benchmark
order by figure;
