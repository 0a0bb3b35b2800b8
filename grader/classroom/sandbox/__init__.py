"""The processes that run students' code, and the walls around them."""
