"""Analysis of finished episodes. It uses no database.

Each part may import only those on later lines:

- `labelfiles`: reads and writes files of labels.
- `study`: samples actions for raters, and reports how well raters and judges agree.
- `judge`: asks a language model for verdicts on actions and messages.
- `methods`: the table of CCE methods.
- `cce`, `findings`: causal graphs and their figures; a team's mistakes.
- `stats`, `record`, `guideline`: statistics; a finished episode; the question for judges and
  raters.
"""
