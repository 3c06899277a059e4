"""Private. Is one strategy better than another, and by how much?"""
