"""The modules and the public API that a change adds, removes and renames."""
