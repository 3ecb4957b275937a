"""Record an ordinary function, and find the search tree in what it did."""
