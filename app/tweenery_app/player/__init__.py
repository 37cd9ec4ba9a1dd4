"""`tweenery play` in a window. It imports nothing of the editor's window, so that it starts quickly."""
