"""How results, messages and progress reach the user."""
