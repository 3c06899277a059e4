from manpan.engine.templates.learned import *  # noqa: F403
