"""Who uses a word differently, and since when?"""
