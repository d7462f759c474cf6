-- What to know before citing an axis
select caveat, sentence from caveats where kind = 'axis' and name = :axis order by place
