"""What rules look for or measure, where several share it or it would crowd a rule's own file."""
