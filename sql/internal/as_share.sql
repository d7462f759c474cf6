-- An interval's end, held between 0 and 1. NULL stays NULL.
create macro store.as_share(value) as case when value < 0 then 0 when value > 1 then 1 else value end
