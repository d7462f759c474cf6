-- One row per tagged lexicon, word and tag as written, with the UD tag that it stands for.
with tags as (
    select lexicon_id, language, word, detail as tag, number as uses, label as known_pos
    from store.lexicon_entries
    join store.lexicons using (lexicon_id)
    where feature = 'tag'
),

maps as (
    select lexicon as map_name, language, word as tag, min(label) as mapped_pos
    from store.lexicon_entries
    join store.lexicons using (lexicon_id)
    where feature = 'tag_map'
    group by all
),

totals as (
    select lexicon_id, sum(uses) as total from tags group by lexicon_id
),

-- A map is taken to be a corpus's own if it has nearly all of the corpus's tags.
best_maps as (
    select lexicon_id, map_name
    from tags
    join maps using (language, tag)
    join totals using (lexicon_id)
    group by lexicon_id, map_name, total
    having sum(uses) >= 0.95 * total
    qualify row_number() over (partition by lexicon_id order by sum(uses) desc, map_name) = 1
)

select
    lexicon_id,
    language,
    word,
    tag,
    uses,
    -- Maps to the twelve older tags merge classes that UD keeps apart, and use PRT for the rest.
    case
        when mapped_pos is null or mapped_pos in ('PART', 'X') then coalesce(known_pos, mapped_pos)
        when mapped_pos || ' ' || known_pos in ('NOUN PROPN', 'VERB AUX', 'ADP SCONJ', 'PUNCT SYM')
            then known_pos
        else mapped_pos
    end as pos
from tags
left join best_maps using (lexicon_id)
left join maps using (map_name, language, tag)
