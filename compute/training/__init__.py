"""How stable are the vectors? Ensembles, their trainers, and the search for neighbours."""
