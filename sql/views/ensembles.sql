-- One row per ensemble: a set of runs that differ by chance alone.
-- runs: Number of finished runs.
-- engine: The implementation that trained it: native or gensim.
-- dim: Number of dimensions; the largest, if imported runs differ.
-- window_size: Context words on each side.
-- min_count: Occurrences that a word needs in a run's text to get a vector.
-- epochs: Passes over the text.
-- depth: Neighbours stored for each word and run.
-- settings: Every setting, as JSON.
-- changes: The settings that differ from the defaults, as JSON.
select
    ensemble,
    corpus,
    settings ->> 'algorithm' as algorithm,
    settings ->> 'vary' as vary,
    runs,
    settings ->> 'engine' as engine,
    dim,
    (settings ->> 'window')::integer as window_size,
    (settings ->> 'min_count')::integer as min_count,
    (settings ->> 'epochs')::integer as epochs,
    depth,
    settings,
    changes,
    setup
from store.ensembles
join store.setups using (ensemble_id)
left join store.corpora using (corpus_id)
