-- One row per lexicon that has a hundredth of its tags, or more, in no known set.
with tags as (
    select lexicon_id, tag, pos, sum(uses) as uses
    from store.lexicon_tags
    where language = $language
    group by all
)

select
    lexicon,
    sum(uses) filter (pos is null) / sum(uses) as share,
    (list(tag order by uses desc, tag) filter (pos is null))[:5] as tags
from tags
join store.lexicons using (lexicon_id)
group by lexicon
having share >= 0.01
