"""Reading tables, parsing their cells and writing files safely."""
