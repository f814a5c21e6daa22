"""pytest starters for the public code that no test touches."""
