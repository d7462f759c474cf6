"""Where do two models differ, and may the new one ship?"""
