-- One row per set of words that defines a claim, with those of its words that were used.
select role, list(word order by place) as words
from claim_words
where kind = $kind and name = $name and is_used and role != 'words'
group by role
order by list_position(['negative', 'positive', 'x', 'y', 'a', 'b'], role)
