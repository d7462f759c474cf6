-- The units are words.
select variant || ', variation' as figure,
    words as count, 1 - mean_stability as mean, stability_std_dev as std_dev
from setting_effects
where k = 25
order by study, setting, figure;

with open_class as (
    select ensemble, pos, frequency, 1 - stability as variation
    from stabilities join ensembles using (ensemble) join word_features using (corpus, word)
    where k = 25 and runs = 5 and pos in ('NOUN', 'PROPN', 'VERB', 'ADJ', 'ADV')
)

select ensemble || ', variation of ' || part as figure,
    count(*) as count, avg(variation) as mean, stddev(variation) as std_dev
from open_class, unnest([
    'all',
    pos,
    'words from ' || (10 ** floor(log10(frequency)))::int || ' uses',
    if(frequency >= 100, 'all seen 100 times', null),
    if(frequency >= 100, pos || ' seen 100 times', null)
]) as parts (part)
where part is not null
group by figure
having count(*) > 1
order by figure;

select ensemble || ', stability and that of neighbours' as figure,
    words as count, neighbor_correlation as correlation
from zone_summary
order by figure;

select ensemble || ', stability and concreteness' as figure,
    nouns as count, concreteness_stability as correlation
from concreteness_summary
order by figure;

-- The units are runs.
select ensemble || ', adjusted R²' as figure,
    runs as count, adjusted_r2 as mean, adjusted_r2_std_dev as std_dev
from word_models
order by figure;

select subject || ', R² lost without ' || feature_group as figure,
    runs as count, r2_loss as mean, r2_loss_std_dev as std_dev
from feature_importance join ensembles on subject = ensemble
where analysis = 'words'
order by subject, r2_loss desc;

select ensemble || ', Rand index' as figure,
    any_value(runs) as count, avg(rand) as mean, stddev(rand) as std_dev
from zone_agreement join ensembles using (ensemble)
group by ensemble
order by figure;

-- The units are open-class words, and then those that are seen 100 times.
with nearest as (
    select ensemble, word, avg(nearest_similarity) as cosine from run_word_features group by all
)

select ensemble || ', stability and nearest cosine from ' || least_frequency || ' uses' as figure,
    count(*) as count, corr(stability, cosine) as correlation
from stabilities
join nearest using (ensemble, word)
join ensembles using (ensemble)
join word_features using (corpus, word)
join (values (5), (100)) as limits (least_frequency) on frequency >= least_frequency
where k = 25 and runs = 5 and pos in ('NOUN', 'PROPN', 'VERB', 'ADJ', 'ADV')
group by figure
order by figure;
