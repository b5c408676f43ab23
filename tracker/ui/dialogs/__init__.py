"""Dialogs: the forms, pickers and readers that open over a screen."""
