"""Private. The steps by which `position` fills a view from what was typed."""
