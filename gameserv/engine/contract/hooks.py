"""Checking the methods that a game, or its bot, writes for the contract."""

import inspect


def overridden_hooks(kind: type, base: type) -> frozenset[str]:
    """The names of the methods of `base` that `kind` has its own version of.

    One that the server could not call is refused now, and not in the middle of a match.
    """
    hooks = frozenset(
        name
        for name, default in vars(base).items()
        if inspect.isfunction(default)
        and not name.startswith("_")
        and getattr(kind, name) is not default
    )
    for name in sorted(hooks):
        _, *parameters = inspect.signature(getattr(base, name)).parameters
        try:
            inspect.signature(getattr(object.__new__(kind), name)).bind(*parameters)
        except TypeError:
            raise TypeError(
                f"{kind.__name__}.{name} must be a method that takes "
                f"({', '.join(['self', *parameters])}); if it is a helper, rename it"
            ) from None
    return hooks
