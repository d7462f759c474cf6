select stability, std_error
from stabilities_at($ensemble, $k)
where word = $word
