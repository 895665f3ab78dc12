# The checks of the test command, at the project's pinned versions. Switch them on with `pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: check
        name: ruff, mypy and import-linter
        entry: python packaging/dev.py check
        language: python
        files: \.py$|^pyproject\.toml$|^packaging/constraints\.txt$
        pass_filenames: false
