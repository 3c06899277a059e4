from manpan.engine.templates.stepping import *  # noqa: F403
