from manpan.engine.templates.learned_search import *  # noqa: F403
