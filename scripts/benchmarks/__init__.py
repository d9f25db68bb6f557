"""The measurements behind the tables of the manual. Each has a make target."""
