"""Bible translations as corpora, a verse a document."""
