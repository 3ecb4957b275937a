"""The functions of the lectures, as a student would write them. Standard library only."""
