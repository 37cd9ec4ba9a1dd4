"""The Clips page: the list of clips, the layers, and the strips on them."""
