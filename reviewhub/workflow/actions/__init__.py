"""Every change that a person can make. Each locks, checks, changes and records in one transaction."""
