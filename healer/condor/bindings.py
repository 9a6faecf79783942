"""The one place that imports HTCondor's bindings.

Importing htcondor2 changes how classad2 evaluates: unscoped names fall back to the target, and CurrentTime
is defined. Loading both together makes saved ads evaluate exactly as live ones do.
"""

import classad2 as classad
import htcondor2 as htcondor

__all__ = ["classad", "htcondor"]
