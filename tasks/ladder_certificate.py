"""The certificate of a generated task's instance, and what it establishes in words."""

from engine.families import InstanceCertificate, certificate_of
from tasks.loading import TaskFile


def certify_instance(task: TaskFile, seed: int) -> InstanceCertificate:
    """Generate and check the instance of a task such as `shares@24`.

    Raises RunError if the reference team cannot win it.
    """
    return certificate_of(task.scenario, seed)


def describe_instance_certificate(certificate: InstanceCertificate) -> list[str]:
    """What a certificate establishes, a sentence each."""
    budget, allowance = certificate.rounds, certificate.allowance
    draws = list(zip(certificate.reference_rounds, certificate.reference_bytes, strict=True))
    rounds, sent = zip(*((r, n) for r, n in draws if r <= budget and n <= allowance), strict=True)
    return [
        f"Winnable: the scripted team wins {len(rounds)} of {len(draws)} draws of the losses, this "
        f"seed's among them, in {min(rounds)} to {max(rounds)} of {budget} rounds. Its busiest "
        f"seat sends {min(sent):,} to {max(sent):,} of {allowance:,} bytes.",
        f"Talk is needed: a twin world looks the same to {certificate.twin_seat}, but needs "
        f"another choice for {certificate.twin_thing}. Random choices win with a chance of "
        f"{certificate.chance:.2g}.",
    ]
