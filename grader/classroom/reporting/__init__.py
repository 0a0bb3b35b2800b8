"""From results to what people read: the gradebook, the grades and the pages."""
