-- The units are words: all that an ensemble scores, and those that every GloVe ensemble does.
select ensemble as figure, count(*) as count, avg(stability) as mean, stddev(stability) as std_dev
from stabilities
where k = 10
group by ensemble
order by ensemble;

with glove as (
    select ensemble, word, stability
    from stabilities join ensembles using (ensemble)
    where k = 10 and algorithm = 'glove'
    qualify count(*) over (partition by word) = count(distinct ensemble) over ()
)

select ensemble || ', the same ' || count(*) || ' words' as figure,
    count(*) as count, avg(stability) as mean, stddev(stability) as std_dev
from glove
group by ensemble
order by ensemble;
