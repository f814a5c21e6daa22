"""The turn rules: a pure function of facts, roster, settings and time."""
