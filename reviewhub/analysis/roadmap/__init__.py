"""Sets a change against the task lists of the issues that it names."""
