"""Free build as a game: the map, the tools, the panels and the menus around a `FreeBuild`."""
