"""Makes harder variants of a task, and keeps only those that a certificate accepts.

- seeded, proposed: choose the changes, by a seed or by asking a model.
- builder: applies the changes and checks the result.
- changes: the kinds of change.
- draft, yaml_writer: edit a task's data, and write it as YAML.
"""

from tasks.variants.builder import CertifiedVariant, VariantRejected, variant_id
from tasks.variants.proposed import PROPOSAL_ATTEMPTS, VariantProposer, request_size
from tasks.variants.seeded import seeded_variant

__all__ = [
    "PROPOSAL_ATTEMPTS",
    "CertifiedVariant",
    "VariantProposer",
    "VariantRejected",
    "request_size",
    "seeded_variant",
    "variant_id",
]
