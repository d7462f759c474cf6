-- design_of for the languages of each study, and for those that its analysis took from another.
with members as (
    select study, wals_code
    from language_stability
    where wals_code is not null
    union
    select subject, wals_code
    from store.language_scores
    join store.analyses using (analysis_id)
)

select * from store.design_of(members)
