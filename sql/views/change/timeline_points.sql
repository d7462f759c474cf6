-- One row per timeline, tested word and period.
-- place: Place of the period, from 1.
-- period_middle: The mean time of the period's text, at which to draw it.
-- uses: Occurrences of the word in the period.
-- position: Where the period's contexts lie between the word's use before its turn (0) and after it
--   (1). A word that did not change stays near 0.5. NULL where it has nothing to be compared with.
-- position_low: Lower end of the position's 95% band.
-- position_high: Upper end of that band.
-- context_words: The words that are typically near it in the period, the clearest first.
select
    name as timeline, word, part + 1 as place, start as period, label as period_label,
    middle as period_middle, uses,
    1e6 * uses / nullif(tokens, 0) as per_million, position::double as position,
    (position - margin)::double as position_low, (position + margin)::double as position_high,
    context_words
from store.change_points
join store.named_designs using (analysis_id)
join store.words using (word_id)
join store.change_parts using (analysis_id, part)
