"""The definitions of the papers, each tied to its object in `verify.ladders`."""

from verify import ladders, storable

storable(*ladders.OBJECTS)
