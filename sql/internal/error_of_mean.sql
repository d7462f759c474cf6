-- The error of the mean of independent figures, from a list of theirs. NULL if one is unknown.
create macro store.error_of_mean(errors) as
    case when list_count(errors) = len(errors) then
        sqrt(list_sum(list_transform(list_sort(errors), lambda error: error * error))) / len(errors)
    end
