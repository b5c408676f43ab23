"""Files that users write or keep: settings, sheets, roll tables and the library."""
