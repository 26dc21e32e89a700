"""Buy-ins: cash goes into the drop box, and chips come out of the tray."""
