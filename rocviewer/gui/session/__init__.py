"""The open project, and the work that goes on behind it."""
