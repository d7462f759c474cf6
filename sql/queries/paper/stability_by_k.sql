-- All values of k, where a section's view would show one.
from stability_by_k where ensemble = $ensemble order by k
