-- One row per contrast, tested word and group that uses it.
-- place: Place of the group in the contrast's order, from 1.
-- frequency: Occurrences of the word in the group.
-- context_words: The words near it that set the group apart, the clearest first. Of many groups,
--   only the one that stands apart and those that use the word most have them.
select
    name as contrast, word, part + 1 as place, label as side, frequency,
    1e6 * frequency / tokens as per_million, context_words
from store.change_sides as sides
join store.named_designs using (analysis_id)
join store.words using (word_id)
join store.change_parts as parts on (sides.analysis_id, sides.side) = (parts.analysis_id, part)
where kind = 'contrast'
