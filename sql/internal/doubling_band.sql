-- The lower edge of a frequency's band: 1, 2, 4, 8 and so on.
create macro store.doubling_band(frequency) as 1::bigint << floor(log2(frequency))::integer
