"""Documentation pages: their links, and where those lead."""
