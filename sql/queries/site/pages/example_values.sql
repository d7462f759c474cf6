-- Values to try the saved queries with
select ensemble, k, word, 20 as at_least
from extreme_words
where extreme = 'most' and place = 1
order by k != 10, k, frequency desc
limit 1
