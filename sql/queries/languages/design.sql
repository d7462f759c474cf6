with members as (
    select '' as study, wals_code from entries
)

select wals_code, feature, wals_feature, value_number
from store.design_of(members)
order by all
