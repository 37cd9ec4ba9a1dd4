"""One reader or writer for each file format, in one registry."""
