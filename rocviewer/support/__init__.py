"""What every layer needs: errors, formatting, progress and the log."""
