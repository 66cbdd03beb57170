"""The routine table: one entry for each family. Everything else about a routine follows from it."""

from table import extensions, level1, level2, level3, typed

FAMILIES = [family for part in (level1, level2, level3, extensions, typed) for family in part.FAMILIES]
BY_NAME = {family.name: family for family in FAMILIES}
