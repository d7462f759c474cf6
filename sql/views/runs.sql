-- One row per trained or imported embedding space.
-- seed: The run's own random seed; NULL for imported vectors.
-- engine: The implementation that trained it: native or gensim.
-- source: Name of the file that imported vectors came from.
-- words: Size of the run's vocabulary.
-- dim: Number of dimensions.
-- tokens: Occurrences of the vocabulary's words in the run's text.
-- train_seconds: CPU time of training.
-- search_seconds: CPU time of the neighbour search.
-- recall: Share of the exact neighbours that an approximate search found, on a sample of words;
-- NULL for an exact search.
-- trainer_version: Version of the trainer. Runs of two versions never share an ensemble.
-- versions: Versions of Python and the libraries, as JSON.
-- created_at: When the run was stored, in UTC.
select
    ensemble,
    run,
    seed,
    settings ->> 'engine' as engine,
    source,
    words,
    dim,
    tokens,
    train_seconds,
    search_seconds,
    recall,
    trainer_version,
    versions,
    created_at
from store.runs
join store.ensembles using (ensemble_id)
