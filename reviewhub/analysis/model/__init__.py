"""Asks a model about what the rules cannot judge, and keeps only what stands up."""
