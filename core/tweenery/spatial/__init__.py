"""Quaternions, transforms, boxes, triangles and colours, all on arrays."""
