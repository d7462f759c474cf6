-- One row per contrast, flagged or listed word, group and sentence that shows its use there best.
-- place: Place of the group in the contrast's order, from 1.
-- rank: Place among that side's sentences, from 1 for the most telling.
-- document: File name, title or id of the sentence's document.
-- metadata: That document's metadata as JSON.
-- sentence: The sentence as it was written; a long one is cut around the word.
select
    name as contrast, word, part + 1 as place, label as side, rank, corpus, document, metadata,
    sentence, text_before, as_written, text_after
from store.change_sentences as sentences
join store.change_parts as parts on (sentences.analysis_id, sentences.side) = (parts.analysis_id, part)
where kind = 'contrast'
