-- What must exist before the first migration.
create schema store;

create table store.migrations (
    version integer primary key,
    name varchar not null
);

-- The views and macros that wordstab made, so that it never drops a user's own.
create table store.definitions (
    name varchar not null,
    kind varchar not null,
    position integer not null,
    digest varchar not null
);
