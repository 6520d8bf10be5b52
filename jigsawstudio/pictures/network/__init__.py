"""The one neural network, DINOv2: getting its weights, and running it."""
