-- One row per corpus and word. Every list of the most or least of anything chooses its words here.
select
    corpus_id,
    word_id,
    store.is_content(
        is_wordy, is_common, tagged.pos,
        case when language in (select language from store.lexicon_words where is_stopword)
            then coalesce(listed.is_stopword, false)
        end
    ) as is_content
from store.tagged_words as tagged
join store.word_kinds using (corpus_id, word_id)
left join store.lexicon_words as listed using (language, spelling)
