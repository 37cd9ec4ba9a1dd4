"""The Publish dialog and the Stream panel."""
