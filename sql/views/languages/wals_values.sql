-- One row per WALS entry and feature whose value is known.
select wals_code, wals_feature, value_number, value
from store.wals_values
