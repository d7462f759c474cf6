update store.analysis_inputs as inputs
set digest = states.digest
from store.input_states as states
where inputs.digest is null
    and inputs.kind = states.kind and inputs.name = states.name and inputs.aspect = states.aspect
