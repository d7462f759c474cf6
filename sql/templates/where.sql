{# Each column equals its parameter, or any member of a list. #}
where true
{% for column, value in where.items() %}
    and {{ column | identifier }} {{ "in (select unnest(?))" if value is list else "= ?" }}
{% endfor %}
