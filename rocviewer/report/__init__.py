"""What a report says, as plain data, and its JSON, CSV and text forms."""
