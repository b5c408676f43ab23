"""A fight turned into something to read: recaps, exports and forecasts."""
