"""Private. The studies, one for each question that a user can ask. No study imports another.

An *arm* is one of the runs that a study plays. The arms are played on the same deals, so that their results can be
compared as paired differences. In most studies, `design.py` declares what is played, `measure.py` turns play into sums,
`findings.py` puts the estimates into sentences, `page.py` lays out the report, and `study.py` joins these.
"""
