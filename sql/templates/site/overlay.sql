{# A database of views that stand in for the tables, without the hidden rows. #}
attach ':memory:' as {{ overlay }} (read_write);
use {{ overlay }};
create schema store;

{% for table in tables %}
create view store.{{ table }} as
from {{ original | identifier }}.store.{{ table }}
where true
    {% for (name, column), ids in hidden.items() if name == table %}
    and ({{ column | identifier }} in ({{ ids | join(", ") }})) is not true
    {% endfor %}
;
{% endfor %}

{% include "schema/define.sql" %}

{# A subset's tokens are of its parent's kind, and the parent may be hidden. #}
create or replace view store.corpus_units as
from {{ original | identifier }}.store.corpus_units
