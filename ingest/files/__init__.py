"""What all readers share: folders and archives, bytes as text, and tables."""
