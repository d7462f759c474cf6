"""What an ensemble gives besides neighbours: advice, consensus vectors, whole spaces."""
