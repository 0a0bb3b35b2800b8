"""The JupyterLab that `token-school start` opens: its home page, and its settings."""
