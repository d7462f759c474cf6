-- The sentences that show a word's use in a timeline best
select place, side, rank, document, metadata, text_before, as_written, text_after
from timeline_summary
cross join timeline_sentences as quoted using (timeline)
where timeline = :timeline and quoted.corpus in (timeline_summary.corpus) and word = :word
order by place, rank
