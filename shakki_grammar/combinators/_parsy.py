"""Re-exports parsy, so that the stub `_parsy.pyi` can add types to it.

The stub declares only the parts of parsy that this library uses. Only type checkers read it. The
objects are parsy's own, so the types cost nothing at run time.
"""

from parsy import *  # noqa: F403
