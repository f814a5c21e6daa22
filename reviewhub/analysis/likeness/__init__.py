"""Whether two changes are the same fix."""
