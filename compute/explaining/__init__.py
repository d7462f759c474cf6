"""Why are some words, settings and languages less stable, and does it matter?"""
