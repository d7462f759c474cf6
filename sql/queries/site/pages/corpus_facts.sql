-- One corpus that has a contrast or a timeline
select corpora.*, language_name from site_corpora join corpora using (corpus) where corpus = :corpus
