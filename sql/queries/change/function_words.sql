-- The words that one of these corpora shows to be no content words. It reads no lexicon, so that
-- ingesting one leaves a contrast as it is.
select distinct word
from store.word_kinds
join store.words using (word_id)
where list_contains($corpus_ids, corpus_id) and not store.is_content(is_wordy, is_common, pos, null)
