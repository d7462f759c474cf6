-- One row per stored neighbour of a comparison, with its spelling.
select compared.*, word as neighbor
from store.comparison_neighbors as compared
join store.words on compared.neighbor_id = words.word_id
