"""The replay as one web page. Python works everything out, and the script draws it."""
