-- One row per corpus and word that one of its contrasts or timelines has.
select distinct corpus, word
from store.change_words
join store.change_designs as designs using (analysis_id)
join store.corpora on corpora.corpus_id in (designs.corpus_id, other_corpus_id)
join store.words using (word_id)
order by all
