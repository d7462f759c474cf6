-- One row per axis, ensemble and pole word: what leaving that word out does to the scores.
-- pole: negative or positive.
-- correlation_without: Correlation of the scores with those without this word, on the words that
--   `axes.consistency` uses. NULL for a pole's only word.
-- mean_shift: How far their mean score moves without it.
select
    name as axis,
    figures.ensemble,
    role as pole,
    word,
    figures.value as correlation_without,
    shifts.value as mean_shift
from store.named_figures as figures
join (from store.figures where measure = 'shift') as shifts using (analysis_id, place, word)
join (from store.given_words where role != 'words') using (analysis_id, word)
where figures.measure = 'without'
