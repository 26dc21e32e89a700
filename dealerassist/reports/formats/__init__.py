"""Reading and writing CSV, XLSX, JSON and PDF."""
