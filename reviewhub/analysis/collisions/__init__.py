"""Whether two changes that are each sound can both land."""
