"""Textbook theorems that derivations may cite. None mentions an object of either paper."""
