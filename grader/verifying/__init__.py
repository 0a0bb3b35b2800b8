"""`token-school verify`: lessons 5 to 7 and the benchmark on a device, without Jupyter."""
