alter table store.ensembles add column is_approximate boolean default false;
alter table store.runs add column recall double;
