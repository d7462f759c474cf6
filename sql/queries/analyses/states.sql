-- The state of each input in three parallel lists, in their order. That of a missing one is NULL.
with inputs as (
    select
        unnest($kind::varchar[]) as kind,
        unnest($name::varchar[]) as name,
        unnest($aspect::varchar[]) as aspect,
        generate_subscripts($kind::varchar[], 1) as place
)

select digest, made
from inputs
left join store.input_states using (kind, name, aspect)
order by place
