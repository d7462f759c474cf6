-- One row per timeline, flagged or listed word, side and sentence that shows its use there best.
-- place: 1 before the word's turn, and 2 from it on.
-- side: before or after.
-- rank: Place among that side's sentences, from 1 for the most telling.
-- document: File name, title or id of the sentence's document.
-- metadata: That document's metadata as JSON.
-- sentence: The sentence as it was written; a long one is cut around the word.
select
    name as timeline, word, side + 1 as place, case side when 0 then 'before' else 'after' end as side,
    rank, corpus, document, metadata, sentence, text_before, as_written, text_after
from store.change_sentences
where kind = 'timeline'
