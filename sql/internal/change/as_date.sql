-- The day that a year with a fraction stands for; NULL unless the column held dates.
create macro store.as_date(is_dated, number) as
case when is_dated then make_date(floor(number)::integer, 1, 1) + floor(
    (number - floor(number)) * dayofyear(make_date(floor(number)::integer, 12, 31)) + 1e-7
)::integer end
