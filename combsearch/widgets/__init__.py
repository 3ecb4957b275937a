"""What a student clicks on. Each widget has its JavaScript and CSS beside it."""
