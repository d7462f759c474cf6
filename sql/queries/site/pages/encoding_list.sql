-- The encoders
select encoder, paraphrases, pairs, layers from encodings where is_complete order by 1, 2
