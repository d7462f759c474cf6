"""What an ensemble can be cited for: intervals, advice, consensus vectors, whole spaces."""
