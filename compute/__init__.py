"""Training, neighbours, features and models."""
