"""The Script page: a text editor for the animation language, and the list of its problems."""
