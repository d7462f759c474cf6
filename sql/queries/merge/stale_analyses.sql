-- The other database's analyses that read something which is not the same after the merge.
-- Merging only adds, so whatever has as many parts as it had there is unchanged.
with their_parts as (
    select ensemble, run
    from wordstab_other.store.runs
    join wordstab_other.store.ensembles using (ensemble_id)
),

grown_ensembles as (
    select distinct ensemble
    from store.runs
    join store.ensembles using (ensemble_id)
    anti join their_parts using (ensemble, run)
),

their_members as (
    select study, ensemble
    from wordstab_other.store.study_ensembles
    join wordstab_other.store.studies using (study_id)
    join wordstab_other.store.ensembles using (ensemble_id)
),

changed as (
    select 'ensemble' as kind, ensemble as name from grown_ensembles
    union all
    select 'study', study from main.study_ensembles semi join grown_ensembles using (ensemble)
    union all
    select 'study', study from main.study_ensembles anti join their_members using (study, ensemble)
    union all
    select 'lexicons', language
    from store.lexicons
    anti join wordstab_other.store.lexicons as theirs using (lexicon, language)
    union all
    select 'wals', 'wals'
    from store.wals_overrides
    anti join wordstab_other.store.wals_overrides as theirs using (iso639_3)
)

select analysis_id
from wordstab_other.store.analysis_inputs
semi join changed using (kind, name)
union
-- A study file's notes on which local files it has read.
select analysis_id from wordstab_other.store.analyses where kind = 'input'
