-- The units are the six domains.
with figures as (
    select 'stability of ' || pos as figure, corpus, mean_stability as value
    from stability_by_pos join ensembles using (ensemble)
    where k = 10 and pos is not null
    union all
    select 'stability of ' || algorithm, corpus, mean_stability
    from ensemble_stability join ensembles using (ensemble)
    where k = 10 and dim = 100
    union all
    select 'GloVe less skip-gram', corpus,
        sum(case algorithm when 'glove' then 1 when 'skipgram' then -1 end * mean_stability)
    from ensemble_stability join ensembles using (ensemble)
    where k = 10 and dim = 100
    group by corpus
    union all
    select if(corpus_a = corpus_b, 'within a domain', 'across domains'),
        unnest([corpus_a, corpus_b]), mean_stability
    from stability_by_corpus
    where k = 10
    union all
    select 'Spearman with ' || feature || ' for ' || algorithm, corpus, spearman
    from feature_correlations join ensembles using (ensemble)
    where k = 10 and dim = 100 and feature in ('log_frequency', 'first_position')
),

domains as (
    select figure, corpus, avg(value) as value from figures group by all
)

select figure, count(*) as count, avg(value) as mean, stddev(value) as std_dev
from domains
group by figure
having count(*) > 1
order by figure;
