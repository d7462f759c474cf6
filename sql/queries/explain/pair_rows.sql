from store.pair_rows($study, $k)
