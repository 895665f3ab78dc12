"""The pages in the middle of the window. An analysis gets an `AnalysisPage` unless it has a page of its own here."""
