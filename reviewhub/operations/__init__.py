"""Running an installation: its health, its metrics and its backups."""
