"""The ladder's task families. Each generates a task from a level and a seed.

- registry: finds the families, and reads a name such as `shares@24`.
- instances: generates an instance, sets its budgets and certifies it.
- shares, muster, supply: one module a family, with its reference team.
- family, reference: their base classes.
- town: lays out an instance's map.
"""

from engine.families.family import Family
from engine.families.instances import InstanceCertificate, certificate_of, example, instance
from engine.families.reference import ReferenceAgent
from engine.families.registry import FAMILIES, parse_level

__all__ = [
    "FAMILIES",
    "Family",
    "InstanceCertificate",
    "ReferenceAgent",
    "certificate_of",
    "example",
    "instance",
    "parse_level",
]
