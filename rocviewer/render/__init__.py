"""One QPainter renderer for figures and reports."""
