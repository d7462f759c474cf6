"""The choices that change a corpus's text. Each is a step from chunks to chunks."""
