"""What a menu entry or a button does: opening, saving, exporting and editing."""
