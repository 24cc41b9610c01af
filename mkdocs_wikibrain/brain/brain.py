"""`Brain`, put together from its groups of methods.

Every command imports these, so a method imports slow modules itself, when it is called. For the same reason,
signatures name result types as `api.Name`: the package imports one only if the annotation is evaluated.
"""

from .checking import Checking
from .learning import Learning
from .reading import Reading
from .upkeep import Upkeep
from .writing import Writing


class Brain(Learning, Reading, Checking, Writing, Upkeep):
    """A wiki, ready to answer. It sees its own writes at once, and other changes after `refresh()`.

    With no `client`, a reading method sees the shared layers alone; with one, that client's pages too. An `agent`
    must be assigned to the client. One instance may be shared between threads. A request that cannot be carried
    out raises `WikibrainError`.
    """
