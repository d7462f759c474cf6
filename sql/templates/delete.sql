delete from {{ table }}
{% include "where.sql" %}
