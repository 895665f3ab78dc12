"""The rules that call a case. Every count at a threshold is a count of their calls."""
