"""A stand-in for the little that the course uses of Colab: its shell's name, Drive and uploads."""
