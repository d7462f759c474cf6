"""`report`: what was run, what it found, and how to repeat it, for a paper."""
