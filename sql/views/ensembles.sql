-- One row per ensemble: a set of runs that differ by chance alone.
-- runs: Number of finished runs.
-- engine: The implementation that trained it: native or gensim.
-- dim: Number of dimensions; the largest, if imported runs differ.
-- window_size: Context words on each side.
-- min_count: Occurrences that a word needs to get a vector.
-- epochs: Passes over the text.
-- depth: Neighbours stored for each word and run.
-- settings: Every setting, as JSON.
-- changes: The settings that differ from those of the original program, such as word2vec, as
--   JSON. Epochs that were fitted to the corpus's size are `auto`.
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
    setup,
    caveat
from store.ensembles
join store.setups using (ensemble_id)
left join store.corpora using (corpus_id)
left join store.ensemble_caveats using (ensemble_id)
