{# SQLite. #}
create index {{ table }}_by_{{ keys[0] }} on {{ table }} ({{ keys | join(", ") }})
