-- The variance of a word's stability with n runs, up to a factor. A pair's overlap varies by a part
-- for each of its runs and a part of its own, and the first is taken as 0.45 of the second.
create macro store.variance_with(n) as 4 * 0.45 / n + 2 / (n * (n - 1))
