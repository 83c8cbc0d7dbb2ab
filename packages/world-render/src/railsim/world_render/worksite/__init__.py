"""The picture of a line that is being edited. An edit rebuilds only the tiles that it touches."""
