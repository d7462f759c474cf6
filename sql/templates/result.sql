{# An analysis's rows. The `named` columns give a word or a model where the table keeps its id. #}
insert into {{ table }} by name
select
    given.* exclude (place_given{% for column in named %}, {{ column }}{% endfor %}),
{% if "word" in named %}
    words.word_id,
{% endif %}
{% if "neighbor" in named %}
    neighbors.word_id as neighbor_id,
{% endif %}
{% if "model" in named %}
    models.model_id
{% else %}
    ? as analysis_id
{% endif %}
from (select *, row_number() over () as place_given from new_rows) as given
{% if "model" in named %}
join store.models on models.model = given.model and models.analysis_id = ?
{% endif %}
{% if "neighbor" in named %}
join store.words as neighbors on neighbors.word = given.neighbor
{% endif %}
{% if "word" in named %}
join store.words on words.word = given.word
{# So that a query for one word can skip most of the table. #}
order by words.word_id, place_given
{% endif %}
