"""Read a proof as a student types it, into claims of the strict language and their reasons.

Nothing here decides whether a claim is true. A line is found (`lines`), respelt (`markup`,
`chinese`, `respelling`, `names`, `gram`) and cut into words and formulas (`clauses`). The formulas
give claims (`formulas`, `notation`, `claims`) and the words give rules (`vocabulary`), which
`parts` and `reader` put together.
"""
