"""Other services, behind plain typed values."""
