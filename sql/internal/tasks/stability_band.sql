-- The lower edge of a stability's band. Bands are 0.2 wide, and the last one includes 1.
create macro store.stability_band(stability) as

case when stability is not null then least(floor(round(stability * 5, 9)), 4) / 5 end
