"""A made-up project of vLLM's size, stored as a year of use would leave it."""
