"""Takes games out as a CSV file or a workbook, in a layout that an import reads back exactly."""
