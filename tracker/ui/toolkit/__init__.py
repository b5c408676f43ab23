"""What every screen is built from: the canvas, layers, the text field and forms."""
