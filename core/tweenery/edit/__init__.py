"""Pure edits, each from a project to a project, and the document that keeps their history."""
