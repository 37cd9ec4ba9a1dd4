"""Panels of labelled fields, built from a description that a controller gives."""
