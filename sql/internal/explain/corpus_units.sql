-- One row per corpus, with what its tokens are: form, lemma or lemma-pos. A subset has its parent's.
with recursive units as (
    select corpus_id, coalesce(origin ->> 'unit', 'form') as unit
    from store.corpora
    where parent_corpus_id is null
    union all
    select corpora.corpus_id, unit
    from store.corpora
    join units on corpora.parent_corpus_id = units.corpus_id
)

from units
