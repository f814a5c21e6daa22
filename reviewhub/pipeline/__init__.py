"""What workers do: sync, analyse and route."""
