"""One review as five files, each for its own reader."""
