{% for each in made %}
drop {{ each.kind }} if exists {{ each.name }};
{% endfor %}
truncate store.definitions
