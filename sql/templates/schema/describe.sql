{# Comments take no parameters. #}
{% for each in definitions %}
comment on {{ each.kind }} {{ each.qualified_name }} is {{ each.description | literal }};
{% endfor %}
{% for (view, column), meaning in columns.items() %}
comment on column {{ view }}.{{ column | identifier }} is {{ meaning | literal }};
{% endfor %}

insert into store.definitions (name, kind, position, digest) values
{% for each in definitions %}
    ({{ each.qualified_name | literal }}, {{ each.kind | literal }}, {{ loop.index0 }}, {{ digest | literal }}){{ "," if not loop.last }}
{% endfor %}
