"""Proofs that a goal cannot be met, from the start of a task or from any state of a game.

- reach: all that some seats could get, open and do at best.
- shortage: whether there is enough of each item.
- proofs: the two together, for certificates and for lost episodes.
"""

from engine.reachability.proofs import obstacles, proof_of_loss

__all__ = ["obstacles", "proof_of_loss"]
