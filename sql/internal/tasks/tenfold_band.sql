-- The lower edge of a frequency's band: 1, 10, 100 and so on.
create macro store.tenfold_band(frequency) as (10 ** (length(frequency::varchar) - 1))::bigint
