"""Language codes and names, and WALS."""
