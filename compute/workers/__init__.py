"""Work spread over cores and machines."""
