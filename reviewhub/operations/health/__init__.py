"""The checks behind `reviewhub doctor`, the status page and `/readyz`."""
