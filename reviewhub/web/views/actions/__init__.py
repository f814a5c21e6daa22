"""The forms on a pull request's page. Each view parses, calls one action, and says what happened."""
