"""Parts of a screen. Each turns data into lines of a given size."""
