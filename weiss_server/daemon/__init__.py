"""The daemon: it owns the shared memory, watches workers and trainers, and answers the control plane."""
