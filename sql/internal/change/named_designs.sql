-- One row per contrast or timeline, with its name and its corpora's.
select kind, subject as name, own.corpus, other.corpus as other_corpus, designs.*
from store.change_designs as designs
join store.analyses using (analysis_id)
join store.corpora as own on designs.corpus_id = own.corpus_id
left join store.corpora as other on designs.other_corpus_id = other.corpus_id
