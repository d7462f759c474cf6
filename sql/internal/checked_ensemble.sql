-- The id of a named ensemble, or an error where a query at this k would quietly give nothing.
create macro store.checked_ensemble(ensemble_name, at_k) as (
    select
        case
            when count(*) = 0 then error(format('There is no ensemble {}.', ensemble_name))
            when at_k < 1 then error('Give a k of 1 or more.')
            when at_k > max(depth) then error(format(
                '{} stores {} neighbours a word; train it again with a larger --depth.',
                ensemble_name, max(depth)
            ))
            else max(ensemble_id)
        end
    from store.ensembles
    where ensemble = ensemble_name
)
