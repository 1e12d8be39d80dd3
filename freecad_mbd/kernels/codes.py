"""The integer codes that the kernels and their callers share."""

# Kinds of motion. A ball's first axis applies its rotation, and its other axes only add rates.
# So do a cam's SLIP and the ROLL after it. Kinds below TURN only shift, and those after BALL_REVERSED
# share the carrier of the motion before them.
SLIDE, ALONG_CURVE, SLIP, TURN, BALL, BALL_REVERSED, BALL_AXIS, ROLL = range(8)

# Why a follower cannot be kept on its curve.
ON_TRACK, OFF_END, UNDERCUT, TILTED = range(4)
LENGTH_TERMS = 12

# What moves a freedom. Loops are solved for free ones first, stuck ones last, and never for held ones.
FREE, STUCK, HELD = range(3)

# What a column of a loop's Jacobian stands for, if it was not exchanged with one of the six rows.
OPEN, SUBSTITUTED = -1, -2

# Kinds of force element.
POINT_FORCE, COUPLE, LINE, AXIS, DRAG, BUSHING, CABLE, PAYLOAD = range(8)

# What a channel that a law reads is of; see nonsmooth/law_channels.py.
OF_FREEDOM, OF_BODY, OF_PROBE, OF_FORCE, OF_FOLLOWER, OF_CONTACT = range(6)

# The terms of the energy balance, which are the first entries of `integrals`.
INPUT, DISSIPATED, STORED = range(3)
ENERGY_TERMS = 3

# The inputs of a program.
TIME, POSITION, VELOCITY, MEMORY = range(4)

# Kinds of site; see contact/unilateral.py.
JOINT_FRICTION, STOP, NORMAL, TANGENTIAL, SEGMENT, SEPARATION = range(6)
# Kinds of term in the normal load of a joint's site; see contact/delassus.py.
RADIAL, AXIAL, RESULTANT, MESH, CURVE_NORMAL, THRUST, BOXED_MESH = range(7)
# Kinds of mesh; see output/mesh_outputs.py.
TEETH, BELT, GEARBOX = range(3)
# Kinds of contact pair. Those from PROFILE on belong to outlines; see collision/collision_detection.py.
PLANE, BALL_SURFACE, CYLINDER, CIRCLE, RIM, PROFILE, GAP_SENSOR, END_SENSOR = range(8)

# What a circle on a plane bears on; see collision/circle_on_plane.py.
UNDECIDED, ON_POINTS, ON_CIRCLE = range(3)

# Kinds of edge in an outline.
FLAT_EDGE, ROUND, CURVED = range(3)

# How much an evaluation does; see nonsmooth/equations_of_motion.py.
STAGE, CHECK, EXACT = range(3)

# How Newton's method ends in kinematics/branch_search.py.
CONVERGED_FAST, CONVERGED_SLOWLY, DIVERGED = range(3)

# Commands; see dispatch.py.
PLACE, PERTURB, MATCH_VELOCITY, SELECT_MODES, JAM, RECORD, ADVANCE = range(7)
# The first of the commands of solids/solid_commands.py, and of time_stepping/stepping_commands.py.
SOLID_COMMANDS, STEPPING_COMMANDS = 100, 200
RECORD_INSTANT = STEPPING_COMMANDS + 50  # stands in for RECORD while the time stepper runs

# Outcomes of a command. Those from OPEN_LOOP on are faults.
DONE, PAUSED, EVENT, BREAKPOINT, NEEDS_MATRICES = range(5)
STEP_PENDING = -1  # see `pauses_at_steps`
(
    OPEN_LOOP,
    CONFLICT,
    NO_FRICTION_SOLUTION,
    BLOCKED,
    NO_INERTIA,
    BAD_DRIVE,
    BAD_LAW,
    STALLED,
    OUT_OF_CAPACITY,
    RUNS_OUT,
    LEAVES_PULLEY,
) = range(5, 16)

# The columns that each item takes in a row of output; channel_columns.py names them.
ENERGY_COLUMNS = 5
POINT_COLUMNS = 10
BODY_COLUMNS = 20
FREEDOM_COLUMNS = 11
LINK_COLUMNS = 12
CONTACT_COLUMNS = 19
CONTACT_GAP = 4  # among them
FORCE_COLUMNS = 4
FOLLOWER_COLUMNS = 6
GROUND_COLUMNS = 8
MESH_COLUMNS = 4
