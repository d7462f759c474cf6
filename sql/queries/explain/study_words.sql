from store.study_words($study) order by word_id
