"""Whether a word is used differently between groups of documents or over time."""
