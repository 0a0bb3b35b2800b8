"""Self-paced study: the progress view, and keeping a workspace current and sound."""
