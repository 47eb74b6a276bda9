"""Makes harder variants of a task, and keeps only those that a certificate accepts.

- seeded, proposed: choose the changes, by a seed or by asking a model.
- builder: applies the changes and checks the result.
- changes: the kinds of change.
- materials: the names of added chains, needed or not.
- passwords: makes passwords too long to guess.
- draft, yaml_writer: edit a task's data, and write it as YAML.
"""

from tasks.variants.builder import CertifiedVariant, VariantRejected, variant_id
from tasks.variants.passwords import MAX_GUESS_CHANCE, guess_chance
from tasks.variants.proposed import PROPOSAL_ATTEMPTS, VariantProposer, request_size
from tasks.variants.seeded import seeded_variant

__all__ = [
    "MAX_GUESS_CHANCE",
    "PROPOSAL_ATTEMPTS",
    "CertifiedVariant",
    "VariantProposer",
    "VariantRejected",
    "guess_chance",
    "request_size",
    "seeded_variant",
    "variant_id",
]
