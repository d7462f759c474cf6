{# For DuckDB and SQLite. `casts` has, for each column, the types that it goes through. #}
select
{% for column, types in casts.items() %}
    {{ [column | identifier, types | join("::")] | join("::") }} as {{ column | identifier }}{{ "," if not loop.last }}
{% else %}
    *
{% endfor %}
from {{ relation }}
{% include "where.sql" %}
{% for column in order_by %}
{{ "order by" if loop.first else "," }} {{ column.lstrip("-") | identifier }} {{ "desc" if column.startswith("-") }}
{% endfor %}
