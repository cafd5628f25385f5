"""Support for the user's own problem: its problem file, reference, generator and checker."""

from verify.running.model import MIB, DefaultLimits, Limits

# The output limit is high, since fxx does not know how long a correct output can be.
LIMITS = DefaultLimits(Limits(2.0, 256 * MIB, 64 * MIB), java=Limits(4.0, 512 * MIB, 64 * MIB))
