"""A copy of everything that is stored, which either kind of database can read back."""
