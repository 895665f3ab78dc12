"""The layout of axes and legends, which the window (`canvas.py`) and print (`plates/`) share."""
