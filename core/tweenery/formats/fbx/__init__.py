"""Autodesk FBX files, binary and text."""
