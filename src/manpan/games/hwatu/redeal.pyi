from manpan.engine.templates.redeal import *  # noqa: F403
