"""The turn rules: `decision.decide` is a pure function of facts, roster, settings and time."""
