-- The sentences that show a word's use in a contrast best
select place, side, rank, document, metadata, text_before, as_written, text_after
from contrast_summary
cross join contrast_sentences as quoted using (contrast)
where contrast = :contrast and quoted.corpus in (contrast_summary.corpus, other_corpus) and word = :word
order by place, rank
