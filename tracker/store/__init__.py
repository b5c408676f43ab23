"""Saves: an append-only file of checksummed msgpack records."""
