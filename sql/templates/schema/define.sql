{% for each in definitions %}
{% if each.kind == "view" %}
create view {{ each.qualified_name }} as
{% endif %}
{{ each.body }}
;
{% endfor %}
