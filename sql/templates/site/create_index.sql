{# SQLite. #}
create index {{ table }}_keys on {{ table }} ({{ keys | join(", ") }})
