"""What the page of an issue shows."""
