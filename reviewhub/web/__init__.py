"""The pages. A view parses, calls and answers; it holds no rules."""
