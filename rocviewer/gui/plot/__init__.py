"""Live figures on pyqtgraph."""
