"""The built-in games. They import only `tracker.core` and are loaded like any other."""
