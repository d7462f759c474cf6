{# The parts of the table that only the other database has. #}
{% set part = column or "true" %}
insert into store.{{ table }}
from wordstab_other.store.{{ table }}
where {{ part }} not in (select {{ part }} from store.{{ table }})
