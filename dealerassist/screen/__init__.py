"""The dealer's screen. The server draws all of it, and every button is a command that the validator would take."""
