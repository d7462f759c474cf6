select nextval('store.ids')::integer as id from range($count) order by id
