update {{ table }} set
{% for column in columns %}
    {{ column | identifier }} = ?{{ "," if not loop.last }}
{% endfor %}
{% include "where.sql" %}
