select k, word_id, stability
from stability_between($ensemble, $against, $k)
join chosen using (word)
