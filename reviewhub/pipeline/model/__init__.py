"""A model inside the app. All that comes of it is advice, and a line in the validation notes."""
