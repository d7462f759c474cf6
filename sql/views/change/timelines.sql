-- One row per timeline and tested word. A listed word that is too rare to test has NULLs.
-- z: Standard deviations by which its clearest turn exceeds that of the shuffled times.
-- shape: break (at one time), drift (slowly) or unclear (either); NULL if the word did not change.
-- onset: The first time of the new use. NULL for a drift, and for a word that did not change.
-- onset_low: Lower end of the onset's 95% interval. Unless it is a break, the interval also spans
--   the drift that fits best.
-- onset_high: Upper end of that interval.
-- onset_date: The onset as a date, if the column holds dates.
-- onset_low_date: The same for onset_low.
-- onset_high_date: The same for onset_high.
-- turn: The time that divides the word's uses best, whether or not it changed. It is no onset.
-- frequency: Occurrences of the word in the documents that were compared.
-- frequency_before: Those before the turn.
-- frequency_after: Those from the turn on.
-- context_before: The words near it that set the time before the turn apart, the clearest first.
-- context_after: The same for the time from the turn on.
select
    name as timeline, corpus, covariate, word, change, change_low, change_high, z, p_value, q_value,
    detectable_change, shape, onset, onset_low, onset_high,
    store.as_date(is_dated, onset) as onset_date,
    store.as_date(is_dated, onset_low) as onset_low_date,
    store.as_date(is_dated, onset_high) as onset_high_date,
    turn, frequency, is_content, frequency_a as frequency_before, frequency_b as frequency_after,
    context_a as context_before, context_b as context_after
from store.changed_words
where kind = 'timeline'
