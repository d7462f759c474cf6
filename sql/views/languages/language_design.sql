-- One row per cell that is 1 in a study's design matrix; all other cells are 0. It keeps entries
-- with a quarter of WALS's features, features known for a quarter of those, and values that five
-- hold, if a feature has two such. Values that correlate above 0.8 share a column.
-- feature: Name of the column: its first WALS value, and how many more it stands for.
select distinct study, wals_code, feature
from store.study_designs
