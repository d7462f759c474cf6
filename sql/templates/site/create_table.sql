{# SQLite. #}
create table {{ table }} (
{% for column, type in types.items() %}
    {{ column | identifier }} {{ type }}{{ "," if not loop.last }}
{% endfor %}
)
