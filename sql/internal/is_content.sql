-- Whether a word is worth listing: no number, stopword or member of a closed class. Without a
-- stopword list, the commonest words stand in for one, unless they are known to be nouns.
create macro store.is_content(is_wordy, is_common, pos, is_stopword) as
is_wordy
    and coalesce(pos in ('NOUN', 'PROPN', 'VERB', 'ADJ', 'ADV', 'X'), true)
    and not coalesce(is_stopword, is_common and coalesce(pos not in ('NOUN', 'PROPN'), true))
