-- One row per analysed study, way of holding out, predictor and baseline that it has to beat.
-- baseline: mean or tokens per word.
-- gain: The baseline's mean absolute error minus the predictor's; above 0 when the predictor wins.
-- gain_low: Lower end of the gain's 95% interval, from resampling the held-out units.
-- gain_high: Upper end of that interval.
-- p_value: Share of shuffles of the scores that gain as much. For the predictor `both`, only what
--   tokens per word leaves is shuffled.
-- finding: better if the interval is above 0 and p_value under 0.05; worse if the interval is
--   below 0; else unclear for a gain and no better for a loss.
select
    subject as study, held_out, predictor, baseline, gain, gain_low, gain_high, p_value, finding
from store.language_comparisons
join store.analyses using (analysis_id)
