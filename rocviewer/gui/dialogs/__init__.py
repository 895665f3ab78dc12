"""The dialogs and their parts."""
