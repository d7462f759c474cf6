-- Pearson's correlation, and NULL where either side is constant.
create macro store.correlation(x, y) as
    if(min(x) < max(x) and min(y) < max(y), corr(x, y), null)
