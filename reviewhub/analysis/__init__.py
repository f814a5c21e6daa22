"""Reviews a change by a set of standards. Nothing here runs or imports the code under review."""
