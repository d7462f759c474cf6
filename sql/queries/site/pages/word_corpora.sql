-- The corpora whose contrasts or timelines have a word
select corpus from site_corpora cross join site_tested_words using (corpus) where word = :word order by corpus
