insert into store.identity select uuid() where not exists (from store.identity);

select database from store.identity
