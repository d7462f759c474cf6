{# A row belongs to the id in its first column, and comes along if that is new here. #}
{% for table, columns in tables.items() %}
insert into store.{{ table }} by name
select source.* replace (
    {% for column in columns if column.endswith("_id") %}
    {{ column }}_map.new as {{ column }},
    {% endfor %}
)
from wordstab_other.store.{{ table }} as source
{% for column in columns if column.endswith("_id") %}
left join {{ "word_map" if column.endswith(("word_id", "neighbor_id")) else "id_map" }} as {{ column }}_map
    on source.{{ column }} = {{ column }}_map.old
{% endfor %}
where {{ columns[0] }}_map.is_new
order by source.rowid;

{% endfor %}
