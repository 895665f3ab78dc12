"""A group is named by its column or, in a table from Prism, by the title over its replicate subcolumns."""

from rocviewer.data.table import Column, Table, folded


def group_titles(table: Table) -> list[str]:
    """The titles that stand for several replicate subcolumns."""
    return list(dict.fromkeys(column.replicate_of for column in table.columns if column.replicate_of))


def has_group(table: Table, name: str) -> bool:
    """Whether a column, or a title over replicate subcolumns, has this name."""
    return table.has(name) or bool(_replicates(table, name))


def columns_of_group(table: Table, name: str) -> list[Column]:
    """The columns whose values are pooled under this name."""
    if not table.has(name) and (replicates := _replicates(table, name)):
        return replicates
    return [table.column(name)]


def _replicates(table: Table, name: str) -> list[Column]:
    return [column for column in table.columns if column.replicate_of and folded(column.replicate_of) == folded(name)]
