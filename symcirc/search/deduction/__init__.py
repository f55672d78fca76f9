"""Finding the steps of an argument, and the polynomial witness of each."""
