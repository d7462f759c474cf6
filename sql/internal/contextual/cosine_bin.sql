-- The lower edge of a cosine's bin. Bins are 0.05 wide, and the last one includes 1.
create macro store.cosine_bin(cosine) as least(floor(cosine::double * 20), 19) / 20
