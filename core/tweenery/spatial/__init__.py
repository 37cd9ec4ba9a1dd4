"""Quaternions, transforms and colours, all on arrays."""
