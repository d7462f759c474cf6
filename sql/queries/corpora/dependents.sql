-- One row per subset or ensemble that goes when a corpus goes.
with recursive family as (
    select corpus_id, corpus from store.corpora where corpus_id = $corpus_id
    union all
    select corpora.corpus_id, corpora.corpus
    from store.corpora
    join family on corpora.parent_corpus_id = family.corpus_id
)

select 'corpus' as kind, corpus as name from family where corpus_id != $corpus_id
union all
select 'ensemble', ensemble from store.ensembles semi join family using (corpus_id)
order by all
