"""The window. Gestures make a new project, and every view redraws from it."""
