"""What the lessons stand on: data, token views, plots and models. It holds no exercise's answer."""
