-- One encoder on one paraphrase set
select * from encodings where paraphrases = :paraphrases and encoder = :encoder and is_complete
