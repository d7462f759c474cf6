-- A word in its sentences
select document, sentence from example_sentences where corpus = :corpus and word = :word
