"""The data, the user's choices and the results that follow. No Qt and no files."""
