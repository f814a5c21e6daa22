"""Review triage and reviewer routing."""
