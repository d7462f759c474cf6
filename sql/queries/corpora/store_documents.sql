update store.corpus_words
set documents = counts.documents
from counts
join store.words using (word)
where corpus_id = $corpus_id and corpus_words.word_id = words.word_id
