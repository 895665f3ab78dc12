"""Reads another file in the way that a study read its own."""
