-- One row per stored analysis. When something that it read changes, it is removed.
-- kind: What was computed, named as in a study file: compare, words, zones and so on.
-- subject: The names of what it is about.
-- version: Version of the method. A command computes the result again if its own version differs.
-- settings: The settings, as JSON, with defaults filled in.
-- description: The analysis in a sentence.
-- is_whole: False while it is interrupted; its command then goes on where it stopped.
select kind, subject, version, settings, description, is_whole
from store.analyses
where description is not null
