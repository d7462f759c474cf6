-- One row per study, k and ordered pair of ensembles on one corpus that differ in one setting.
-- An algorithm's own defaults do not count, and nor does a setting that only one of the two has.
-- setting: The setting that differs.
-- value_a: Its value in the first ensemble.
-- value_b: Its value in the second ensemble.
-- words: Number of words that every run of both has.
-- mean_stability: Mean overlap between a run of one and a run of the other, over those words.
-- floor_a: Stability within the first ensemble, on those words; NULL for a single run.
-- floor_b: Stability within the second ensemble, on those words; NULL for a single run.
with differences as (
    select
        ensemble_pairs.*,
        a.corpus,
        a.setup as setup_a,
        a.settings as settings_a,
        b.settings as settings_b,
        list_filter(
            list_distinct(json_keys(a.changes) || json_keys(b.changes)),
            lambda name: (a.changes ->> name) is distinct from (b.changes ->> name)
                and json_exists(a.settings, name) and json_exists(b.settings, name)
        ) as names
    from ensemble_pairs
    join ensembles as a on ensemble_a = a.ensemble
    join ensembles as b on ensemble_b = b.ensemble
    where a.corpus = b.corpus
)

select
    study,
    k,
    corpus,
    names[1] as setting,
    settings_a ->> names[1] as value_a,
    settings_b ->> names[1] as value_b,
    ensemble_a,
    ensemble_b,
    words,
    mean_stability,
    floor_a,
    floor_b,
    floor,
    setup_a
from differences
where len(names) = 1
