"""Reading spreadsheets as people save them, and values as people type them."""
