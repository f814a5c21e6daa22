"""Read-only figures for leads."""
