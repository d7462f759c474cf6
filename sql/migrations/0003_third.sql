-- Training. An ensemble knows whether its epochs were `auto`, and how many that gives.

alter table store.ensembles add column suited_epochs integer;

update store.ensembles
set suited_epochs = greatest(
    round_even(
        case settings ->> 'algorithm' when 'glove' then 100 when 'cbow' then 30 else 20 end
            / cbrt(greatest(
                tokens / sentences * coalesce((settings ->> 'sample_size')::bigint, sentences), 1e4
            ) / 1e6),
        0
    ),
    case settings ->> 'algorithm' when 'glove' then 50 else 5 end
)
from store.corpora
where ensembles.corpus_id = corpora.corpus_id and trainer_version is not null;

update store.ensembles
set changes = json_merge_patch(changes, '{"epochs": "auto"}')
where ensemble like '%-epochsauto' and trainer_version is not null;

-- Each bootstrap run counted its own words.
update store.ensembles
set
    settings = json_merge_patch(settings, '{"vocabulary": "run"}'),
    changes = json_merge_patch(changes, '{"vocabulary": "run"}')
where (settings ->> 'vary') = 'bootstrap';

-- The upgrade counts these in the corpus's files, where it finds them.
alter table store.corpus_words add column documents bigint;


-- Stabilities. The upgrade measures them again, for their errors.

create table store.ensemble_scores (
    ensemble_id integer not null,
    k integer not null,
    std_error double, -- of the mean stability
    tied_share double -- of the neighbours, that have the cosine of the one before
);

delete from store.stabilities;


-- The models that explain stability

alter table store.partial_effects add column predicted_alone double;
alter table store.zone_words add column run_places double[][];

update store.analyses
set settings = json_merge_patch(settings, '{"raw_frequency": true}')
where kind = 'pairs';

-- An analysis of languages reads only the ensembles that it compares.
delete from store.analysis_inputs
where kind = 'study' and aspect = 'language'
    and analysis_id in (select analysis_id from store.analyses where kind = 'languages');

update store.analysis_inputs
set aspect = 'compared', digest = case when digest = 'wrong' then digest end
where kind = 'study' and aspect = 'content'
    and analysis_id in (select analysis_id from store.analyses where kind = 'languages');
