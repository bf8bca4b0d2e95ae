"""Space on the vehicle deck."""

import math

GAP_CM = 60

# Lengths are rounded up to half a metre because customers copy them from the
# brochure, which leaves out tow bars and bicycle racks.
STEP_CM = 50


def lane_cm(length_cm: int) -> int:
    return math.ceil(length_cm / STEP_CM) * STEP_CM + GAP_CM
