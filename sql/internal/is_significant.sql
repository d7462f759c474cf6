-- Whether a p-value or q-value counts as a finding. wordstab/showing/significance.py has the same level.
create macro store.is_significant(p_value) as p_value < 0.05
