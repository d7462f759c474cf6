select nextval('store.ids')
