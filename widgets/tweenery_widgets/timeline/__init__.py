"""The time slider and the VCR panel."""
