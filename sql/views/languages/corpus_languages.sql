-- One row per corpus, with the WALS entry of its language. Among several entries for a language,
-- the one with the most values is taken.
-- matched_by: iso, macrolanguage (through a related ISO code) or override; NULL if unmatched.
select corpus, iso639_3, language_name, wals_code, wals_name, wals_features, matched_by
from store.corpora
left join store.wals_matches on iso639_3 = language
