"""The built-ins and standard modules of typed Python, written in typed Python over a few intrinsics.

CPython never imports these modules. The compiler specialises each function for its arguments' types, and drops
the branches that those types rule out.
"""
