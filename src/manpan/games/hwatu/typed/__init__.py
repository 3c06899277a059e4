"""Private. The steps by which `position` fills a view from the flags that a user typed. "You", the user, are seat 0."""
