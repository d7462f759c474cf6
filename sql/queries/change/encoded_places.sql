select place from store.encoded_uses where analysis_id = $analysis_id
