{# Whether a part of the table that both databases have differs between them. #}
{% set part = column or "true" %}
with common as (
    select {{ part }} from store.{{ table }}
    intersect
    select {{ part }} from wordstab_other.store.{{ table }}
)

select
    (select sum(hash(ours)) from store.{{ table }} as ours where {{ part }} in (from common))
    is distinct from
    (select sum(hash(theirs)) from wordstab_other.store.{{ table }} as theirs where {{ part }} in (from common))
