-- A word in its sentences
select document, sentence, marks from example_sentences where corpus = :corpus and word = :word
