select word
from word_features
where corpus = $corpus and (is_stopword or pos not in ('NOUN', 'PROPN', 'VERB', 'ADJ', 'ADV'))
