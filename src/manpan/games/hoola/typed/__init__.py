"""Private. The steps by which `position` fills a view from the flags that a user typed. "You" are the user's seat."""
