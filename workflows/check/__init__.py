"""The gate for retraining: did the neighbours and the items survive?"""
