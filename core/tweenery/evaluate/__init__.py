"""From a project and a time to a `Frame`, in compiled kernels."""
