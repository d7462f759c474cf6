select database from store.identity
