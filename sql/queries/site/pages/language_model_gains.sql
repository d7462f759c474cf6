-- What typology gains over each baseline, on languages that the model did not see
select held_out, predictor, baseline, gain, gain_low, gain_high, p_value, finding
from language_comparisons
where study = :study
order by held_out, predictor desc, baseline
