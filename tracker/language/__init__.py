"""The command language: text to commands and back, completion and help."""
