-- Those of these words that no corpus of a series shows to be anything but content words.
with others as (
    select word
    from store.content_words
    join store.words using (word_id)
    where list_contains($corpus_ids, corpus_id) and not is_content
)

select word from candidates anti join others using (word) order by place
