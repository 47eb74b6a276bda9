"""Statistics for studies and sweeps.

- `agreement`: Cohen's kappa and Krippendorff's alpha.
- `bootstrap`: intervals that resample episodes.
- `intervals`, `paired`, `power`: intervals, paired tests and power for clustered means.
- `distributions`: quantiles of the beta and Student's t distributions.
"""
