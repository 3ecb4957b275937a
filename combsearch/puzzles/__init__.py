"""What a board is, what is wrong with it and how it looks. Nothing here searches."""
