"""The results of the two papers, with their definitions and the textbook facts that they cite."""
