"""`make certify`: renews the shipped tasks' stale certificates, or with --all every one."""

import sys
from concurrent.futures import ProcessPoolExecutor

from tasks import catalogue
from tasks.certificate import Certificate, certify, current_certificate, store_certificates
from tasks.loading import list_tasks, shipped_task


def _certify(id_: str) -> Certificate:
    return certify(shipped_task(id_))


def main() -> int:
    found = {task.id: current_certificate(task) for task in list_tasks()}
    certificates = {id_: c for id_, c in found.items() if c and "--all" not in sys.argv}
    stale = [id_ for id_ in found if id_ not in certificates]
    with ProcessPoolExecutor() as pool:
        certificates |= zip(stale, pool.map(_certify, stale), strict=True)
    store_certificates(certificates)
    catalogue.PATH.write_bytes(catalogue.catalogue_text())
    problems = [f"{id_}: {text}" for id_, c in certificates.items() for text in c.problems]
    good = sum(certificate.certified for certificate in certificates.values())
    print(*problems, f"{good} of {len(found)} are certified; {len(stale)} were played.", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
