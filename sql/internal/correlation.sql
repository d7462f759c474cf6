-- Pearson's correlation, and NULL where either side is constant.
create macro store.correlation(x, y) as
    case when min(x) < max(x) and min(y) < max(y) then corr(x, y) end
