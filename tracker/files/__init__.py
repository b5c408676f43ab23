"""Files that users write or keep: settings, sheets, tables and the library."""
