"""Private. The steps by which `position` fills a view from what was typed. You are seat 0."""
