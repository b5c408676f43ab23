"""The arithmetic that D&D, Old-School Essentials, Cairn and their kin share."""
