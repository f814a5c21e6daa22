"""What is stored about repositories and pull requests, and the queries over it."""
