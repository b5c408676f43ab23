"""Umerica: piecemeal armor on top of Dungeon Crawl Classics combat."""
