-- Standard errors to each side of a 95% interval: Student's t, by Fisher's series from 3 degrees.
create macro store.t_quantile(freedom) as
    case
        when freedom = 1 then 12.706
        when freedom = 2 then 4.303
        when freedom > 2
            then 1.96 + 2.372 / freedom + 2.823 / freedom ^ 2 + 2.556 / freedom ^ 3 + 1.8 / freedom ^ 4
    end
