insert into store.encoded_uses by name select $analysis_id as analysis_id, * from vectors
