-- Remakes a language's rows of store.lexicon_words from all of its lexicons.
delete from store.lexicon_words where language = $language;

insert into store.lexicon_words by name
with entries as materialized (
    select word as spelling, feature, detail, number, label
    from store.lexicon_entries
    semi join (from store.lexicons where language = $language) using (lexicon_id)
),

tag_counts as (
    select word as spelling, pos, sum(uses) as uses
    from store.lexicon_tags
    where language = $language and pos is not null
    group by all
),

tags as (
    select spelling, list(pos order by uses desc, pos) as ranked
    from tag_counts
    group by spelling
),

lemmas as materialized (
    select spelling as lemma, detail as class, max(number) as senses
    from entries
    where feature = 'lemma_senses'
    group by all
),

exceptions as (
    select spelling, detail as class, label as lemma from entries where feature = 'lemma'
),

-- WordNet's rules of detachment, run backwards: from each lemma to its regular forms.
endings (class, of_lemma, of_form) as (
    values
        ('noun', '', 's'), ('noun', 's', 'ses'), ('noun', 'x', 'xes'), ('noun', 'z', 'zes'),
        ('noun', 'ch', 'ches'), ('noun', 'sh', 'shes'), ('noun', 'man', 'men'), ('noun', 'y', 'ies'),
        ('verb', '', 's'), ('verb', 'y', 'ies'), ('verb', '', 'es'),
        ('verb', 'e', 'ed'), ('verb', '', 'ed'), ('verb', 'e', 'ing'), ('verb', '', 'ing'),
        ('adj', '', 'er'), ('adj', '', 'est'), ('adj', 'e', 'er'), ('adj', 'e', 'est')
),

regular_forms as (
    select left(lemma, length(lemma) - length(of_lemma)) || of_form as spelling, class, lemma
    from lemmas
    join endings using (class)
    where $language = 'eng' and ends_with(lemma, of_lemma) and not contains(lemma, '_')
),

forms as (
    select lemma as spelling, class, lemma from lemmas
    union
    from exceptions
    union
    from regular_forms
    anti join exceptions using (spelling, class)
    where not (class = 'noun' and (ends_with(spelling, 'ss') or length(spelling) <= 2))
),

wordnet as (
    select
        spelling,
        sum(senses) as form_senses,
        sum(if(lemma = spelling and class = 'noun', senses, 0)) as noun_senses,
        sum(if(lemma = spelling and class = 'verb', senses, 0)) as verb_senses,
        sum(if(lemma = spelling and class = 'adj', senses, 0)) as adjective_senses,
        sum(if(lemma = spelling and class = 'adv', senses, 0)) as adverb_senses
    from forms
    join lemmas using (lemma, class)
    group by spelling
),

others as (
    select
        spelling,
        avg(number) filter (feature = 'senses') as listed_senses,
        avg(number) filter (feature = 'syllables') as syllables,
        avg(number) filter (feature = 'concreteness') as concreteness,
        bool_or(feature = 'stopword') as is_stopword
    from entries
    where feature in ('senses', 'syllables', 'concreteness', 'stopword')
    group by spelling
)

select
    $language as language,
    * exclude (ranked, form_senses, listed_senses),
    ranked[1] as pos,
    ranked[2] as secondary_pos,
    len(ranked) as pos_count,
    coalesce(form_senses, listed_senses) as senses
from tags
full join wordnet using (spelling)
full join others using (spelling)
order by spelling
