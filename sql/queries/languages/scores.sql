-- One row per WALS entry of the studies' languages, with its score averaged over the studies.
with by_study as (
    select
        wals_code,
        family,
        4 * wals_features >= (select count(*) from store.wals_features) as is_described,
        if($best, max(mean_stability), avg(mean_stability)) as score,
        if(
            $best,
            first(ln(tokens_per_word) order by mean_stability desc, corpus),
            avg(ln(tokens_per_word))
        ) as log_tokens_per_word
    from translation_stability
    join store.wals_matches using (iso639_3)
    where list_contains($studies, study) and k = $k and wals_code is not null
    group by study, wals_code, family, wals_features
)

select
    wals_code, family, is_described,
    avg(score) as score,
    avg(log_tokens_per_word) as log_tokens_per_word
from by_study
group by all
order by wals_code
