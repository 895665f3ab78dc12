"""The numbers that follow from a study."""
