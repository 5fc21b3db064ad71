"""The designer: a conversation that grows a design document, tests its numbers and builds it."""
