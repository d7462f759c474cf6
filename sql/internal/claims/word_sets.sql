-- One row per analysis and argument that gave it words, with those that were used.
select analysis_id, role, list(word order by place) as words
from store.given_words
where is_used
group by analysis_id, role
