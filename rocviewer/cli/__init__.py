"""The command line: arguments to a project, results to files."""
