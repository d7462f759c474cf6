-- The studies that have several languages
-- Those with the most text come first.
select study, k, count(*) as languages
from language_stability as scores
where k = (select k from language_stability where study = scores.study order by k != 10, k)
group by study, k
having count(*) > 1
order by sum(words * tokens_per_word) desc, study
