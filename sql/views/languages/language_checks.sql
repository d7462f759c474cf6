-- One row per analysed study, way of holding out and predictor: its error on unseen languages.
-- languages: Number of languages predicted.
-- mean_abs_error: Mean absolute error, on stability's scale of 0 to 1.
-- error_std_dev: Standard deviation of the absolute errors.
-- held_out_r2: One minus the mean squared error over the variance of the scores.
select
    study,
    held_out,
    predictor,
    count(*) as languages,
    avg(abs(residual)) as mean_abs_error,
    stddev_samp(abs(residual)) as error_std_dev,
    1 - avg(residual * residual) / nullif(var_pop(score), 0) as held_out_r2
from language_predictions
group by all
