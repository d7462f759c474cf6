-- Where a migration lists what it found broken, and the ensembles to measure again.
create temporary table repairs (ensemble varchar, fault varchar not null)
