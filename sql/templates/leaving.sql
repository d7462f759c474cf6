{# A view without the columns that stay at home, which keep their types. #}
(
select
{% for column in columns %}
    {% set name = column | identifier %}
    {{ name if column in allowed else "case when false then " ~ name ~ " end as " ~ name }}{{ "," if not loop.last }}
{% endfor %}
from {{ relation }}
{% if only_measured %}
semi join (
    with measured as (
        select corpus_id, word_id
        from store.run_words
        join store.runs using (run_id)
        join store.ensembles using (ensemble_id)
        union
        select unnest([corpus_id, other_corpus_id]), word_id
        from store.change_words
        join store.change_designs using (analysis_id)
    )

    select corpus, word
    from measured
    join store.corpora using (corpus_id)
    join store.words using (word_id)
) using (corpus, word)
{% endif %}
where {{ "true" if allowed else "false" }}
)
