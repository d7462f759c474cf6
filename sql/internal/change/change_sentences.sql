-- One row per contrast or timeline, word, side and telling sentence.
select
    analysis_id, kind, designs.name, word, side, place as rank,
    corpora.corpus, documents.name as document, metadata,
    text_before || as_written || text_after as sentence, text_before, as_written, text_after
from store.change_quotations as quoted
join store.named_designs as designs using (analysis_id)
join store.words using (word_id)
join store.corpora on quoted.corpus_id = corpora.corpus_id
join store.documents on (quoted.corpus_id, quoted.document) = (documents.corpus_id, documents.document)
