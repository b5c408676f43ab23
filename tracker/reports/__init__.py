"""A fight turned into something to read: recaps, exports, posts and forecasts."""
