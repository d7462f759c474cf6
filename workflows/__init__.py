"""Jobs that span the layers."""
