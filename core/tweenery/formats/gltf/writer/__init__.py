"""Writes a shot as glTF or GLB. `document` puts the parts together."""
