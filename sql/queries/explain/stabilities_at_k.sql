select k, word_id, stability
from stabilities_at($ensemble, $k)
join chosen using (word)
