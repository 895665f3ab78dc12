"""The shown tests against each other: their AUCs, and their thresholds in use."""
