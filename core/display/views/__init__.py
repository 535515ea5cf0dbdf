"""Charts, tables, grids and maps as plain data, for the window and the picture files alike."""
