"""The terminal: safe printing (`terminal`), live displays (`screen`) and Ctrl-C (`signals`)."""
