"""Edits, each a function from one study or project to the next."""
