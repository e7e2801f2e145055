"""parsy's own objects. The stub beside this file names those that we use, and gives them types."""

from parsy import *  # noqa: F403
