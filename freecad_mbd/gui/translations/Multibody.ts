<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1">
<context>
    <name>App::Property</name>
    <message>
        <source>1 for a linear law, 1.5 for Hertz&apos;s.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A changed symbol.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A constant load that adds to the joint&apos;s own.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A constant rate.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A formula of other symbols to put in its place.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A free part moves even if it has no joint or the assembly grounds it; a grounded one stands still.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A part.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A point of the cylinder&apos;s axis.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A point of the plane.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A range such as A1:B20; the whole sheet if empty.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A repair of the drawing.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A second name for lookups: FreeCAD&apos;s internal one.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A soft law; rigid if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Across the axis.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Across the slot, from one wall to the other.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Against tilting the axis.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Against turning about the axis.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Along the axis.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Along the slot.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>An axis that splits the load into radial and axial.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Channels to keep of each run.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Comparisons that must hold, such as max(pin.force) &lt;= 200 N.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Drag per unit rate.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Dry friction.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Dry friction; only its coefficients count.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>End stops.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Free a direction, take the joint as drawn, or leave it out.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Friction takes its thrust radius from the shoulder, or else from the pin.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Friction takes the length of the guide or bearing from the overlap of the parts.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>From end to end; endless if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>From wall to wall; twice the radius for no play.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Further resisting torque, as a law.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Further tension, as a law.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How far it goes; negative goes back.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How far the point starts from the zero of the law&apos;s position.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How long it takes.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How many sets of random values to draw; 256 if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How many times the sequence runs.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How the points are joined.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Imposed motion.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Improve on the present design, or search all the bounds.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>It has no mass and no inertia, whatever else is given.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its axis, fixed in the first body.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its centre.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its direction turns with the body.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its edges, in order.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its label.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its length, centred on the point.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its lengths along x_axis, y_axis and their normal.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its radius.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its size, as a law.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its starting turn from there, as the axis times the angle.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its two ends.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its type in the workbench that made it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Makes it a gearbox on this body. On one axis it is the one with both bearings.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Of a roller round the point; 0 for a knife edge.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>On which side of the rest angle.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>One density in place of the materials&apos;.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Overlaps shallower than this may pass as touching.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Parts that may overlap. One that is given twice may overlap any.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Parts whose least gap is found.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stretched for a rope, compressed for a buffer.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Switched joints and drives are taken as they are then.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The acceleration of free fall.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The axis of the circle.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The axis of the second wheel.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The bodies at its two ends.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body that carries the point.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body that carries the shape.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body that carries the surface.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body that is dragged.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body that it acts on.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The centre of mass.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The centre of the other sphere.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The centre of the pinion.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The centre of the shape.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The coefficient that holds the joint at rest.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The coefficient while it slides.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The coordinate at time zero; one for each where several.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The curve, fixed in the first body.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The cylinder&apos;s axis.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The cylinder&apos;s radius.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The decimal mark of numbers written as text.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The density of parts whose material has none.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The direction of its first edges.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The direction of its second edges.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The drawn constraints.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The effort per unit error.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The effort per unit of accumulated error.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The effort per unit rate of error.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The first and the second body.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The first pitch radius.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The output interval; if absent, 1/500 of the run, or less for a fast motion.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The second pitch radius; negative for a ring gear or a crossed belt.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The follower&apos;s profile, if it is no roller; the point is then near the contact.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A constant torque or force in place of the load. The coefficients multiply it, and are 1 if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A curve in the world that it follows.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A sliding joint&apos;s travel per turn of the output: a screw&apos;s lead, or a pinion&apos;s circumference.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Channels. The first is plotted.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>For a force: y is a pressure, which acts on this area.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Forces, motors, servos or driven joints. The first is plotted.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How long it waits at each corner.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How long the waypoints or the curve take, pauses aside.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How the first body travels.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How the second body travels.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>It bends, and has stresses. The first run meshes it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>It passes the waypoints on a spline, and does not stop at each.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>It starts at the curve&apos;s far end, or goes round the other way.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its centre of mass, where it would be if it were carried from the start.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its highest speed; where the peak&apos;s table ends if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its inertia tensor about its centre of mass.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its mass.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its turn about the world&apos;s Y, which is second.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its turn about the world&apos;s Z, which is last.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its two ends and all that it runs over, in order.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Of the whole cable; inextensible if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Only this axis of the body keeps its direction; the body may spin about it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pairs of solids that pass through each other.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Points of the world that it goes to in turn.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Poisson&apos;s ratio, in place of the material&apos;s.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solids of `body`; all if none is named.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solids of `other`; all if none is named.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solids that share a joint touch too.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>That time of the run.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The anchor or the eye, or the centre of the pulley or drum.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The axis of the pulley or drum.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The axis of the second body&apos;s travel.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body does not turn, but by roll, pitch and yaw.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body on which the first one travels.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body on which the second one travels.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body that carries it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body&apos;s turn about the world&apos;s X, which is first.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The cable does not slip on this pulley; if absent, true of one that can turn.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The drawn pose, the equilibrium, or a time of the run.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The faces that joints and loads act on, where those that are found will not do.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The force per m^exponent of depth.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The force per unit rate of depth.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The force per unit speed.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The force; only its direction counts if there is a magnitude.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The free vibration modes among its shapes.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The freedoms that it leaves by itself.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The gears and the rotor behind it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The greatest effort.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The hand of the thread, which gives the direction.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The helix angle of the first gear or of a rack&apos;s pinion; positive for a right hand.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The helix or spiral angle of the first wheel; positive for a right hand.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The highest position.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The inertia at the motor&apos;s shaft.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The inertia at the motor&apos;s shaft: its rotor, brake and gears.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The inertia tensor about the centre of mass, in the part&apos;s own axes.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The integrator&apos;s error per step.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The internal name of the constraint.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The joint that drives; the driven one if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The joint that it acts on.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The joint&apos;s axis, fixed in the first body.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The joint&apos;s centre.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The joint&apos;s position with no torque; its starting position if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The joints whose motors make the motion. With none, a hand from outside leads the point.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The joints whose reactions are derived.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The joints&apos; coordinates, or the bodies&apos; own.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The label in messages and channels.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The label in messages.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The law gives the coordinate itself, so the mechanism first moves to its start.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The law&apos;s value at each x.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The length at which the law&apos;s position is zero; the starting length if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The length of the guide or bearing, centred on the joint&apos;s point.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The length with no tension; the starting length if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The lowest position.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The mass. The inertia of the solids is scaled to it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The measure to improve.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The middle of the slot.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The motions of the assembly&apos;s own simulation drive the joints that the study does not.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The motor to check against its duty.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The motor&apos;s speed at which the torque is zero.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The motor&apos;s torque as a law of its speed.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The motor&apos;s turn per rad or m of the joint.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The motor&apos;s turns per turn of the output.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The moves and dwells, in order.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The name to show in its place.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The normal of the curve&apos;s plane.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The normal of the planes.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The normal pressure angle, 20 degrees by default. With 0 nothing pushes the wheels apart.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The other part.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The outermost curves of `profile2` are holes.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The outermost curves of `profile` are holes.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The outline of `body`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The outline of `other`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The part whose point and axis a joint as drawn keeps.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The parts are one body, which takes this object&apos;s label.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The pin&apos;s radius.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The pinion&apos;s helix angle; positive for a right hand.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The pitch radius of the worm or the first pulley.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The pitch radius; its sign gives the direction.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The plane&apos;s normal, towards the shape.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The point of the body that feels the drag.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The point of the body that is pushed.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The point of the second body.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The points are to be met in order, at equal steps of the driver.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The points to pass through.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The probe that is to follow the path.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The radius of the pin, ball or thread; in a plane, of its spin.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The radius of the sphere of `body`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The rated effort. A run says if it needs more.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The rated speed. A run says if it needs more.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The rebound of an inextensible cable that snaps taut.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The same seed gives the same random numbers.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The second axis, fixed in the second body.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The second body&apos;s starting shift from where it is unloaded.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The second body&apos;s travel per unit of the first&apos;s, in rad or m.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The sequence repeats without end.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The shape of each move from one corner to the next.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The shape of the move, or dwell.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The share of critical damping at its lowest frequency as mounted.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The share of each move spent on speeding up; a third if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The share of its speed that a flank rebounds.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The share of its speed that rebounds.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The share of the duration spent on speeding up, and again on slowing down; a third if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The share of the power that gets through.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The share of the power that passes, in either direction.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The size of a flexible part&apos;s largest elements.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The solids; all if none is named.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The sphere&apos;s radius.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The starting angular velocity, in world axes.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The starting rate of a joint with one freedom.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The starting velocity of the centre, in world axes.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The surface is hollow, and the shape is inside it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The symbol&apos;s generated name, such as m_Rod.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The tension of each span at rest. With none, the slack span is just taut.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The tension per unit rate of stretch.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The tension per unit stretch.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The thrust radius while the joint pushes its second body against the axis, if that differs.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The thrust; negative pulls.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The top speed, in place of a duration.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The torque at rest; negative runs backwards.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The torque or force.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The torque per unit angle.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The torque per unit rate.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The torque that it may give briefly, against its speed.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The torque that it may give for ever, against its speed.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The torque; only its direction counts if there is a magnitude.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The travel along the world&apos;s X as a law of time.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The travel along the world&apos;s Y as a law of time.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The travel along the world&apos;s Z as a law of time.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The travel as a law of time.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The travel per turn; positive for a right hand.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The two may slide on each other; if not, they only roll.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The unit of the travels; SI and radians if empty.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The unit of x; SI and radians if empty.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The unit of y; SI and radians if empty.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The values&apos; column: its heading, or its number in the range.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The variable that x stands for; for a force also a channel, such as crank.position.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The wanted travel from the joint&apos;s start, as a law of time or channels.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The yield strength, in place of the material&apos;s.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Whether a joint at rest is free of its dry friction, or held by it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Whether a run starts from its static deflection.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Which way the route goes round, seen from the tip of the axis.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Young&apos;s modulus, in place of the material&apos;s.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The variable&apos;s column: its heading, or its number in the range.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The variable&apos;s values, increasing.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The velocity of the fluid.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The wheel&apos;s teeth over the worm&apos;s starts.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The whole play along the second pitch circle. A run starts in its middle.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The worm&apos;s pitch radius. The wheel&apos;s is the rest of the distance.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>To the middle of the cable; 0 for an anchor or eye.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Unstretched, without what is on drums; as drawn if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What a run solves.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What is freed: the slide along its axis, the turn about it, or its tilt.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What may change, each as PATH=LOW:HIGH.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What restitution means.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What the law does beyond the first and last x.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What the study is about.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What to find of each run.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What varies, each as PATH=FROM:TO:COUNT.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When a run ends.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When it acts.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When it starts to act; from the start if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When it stops acting; never if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When the drive acts.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When the drive acts; the joint is free otherwise.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When the joint holds.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When to give up; it suits the search if absent.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Where a pin&apos;s axial load rubs; 0 for nowhere.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Where the point starts.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Which freedom is driven, where the joint has several.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Which freedom is limited, where the joint has several.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Which freedom it acts on, where the joint has several.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Which way is better.</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody</name>
    <message>
        <source>Give the expression {} a unit such as {}.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds a joint between two selected faces, edges or vertices</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keeps the outlines of two selected parts from passing through each other</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keeps a follower on the outline of the cam selected first</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keeps a selected point on a selected sketch or edge</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Leads the selected point along a path, and finds the motors&apos; efforts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Records the motion of the selected point</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keeps two selected parts from passing through each other</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds a force at the selected face, edge or vertex</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds a torque on the selected part</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds a spring, damper or rope between two selected points</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pushes two selected points apart with a given force</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds a spring and damper to the selected hinge</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Applies a given torque or force in the selected joint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds a motor with a torque curve to the selected joint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Has a PID controller move the selected joint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs a cable over the selected drums, pulleys and points</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Has a part carry a mass at the selected point</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds viscous drag at the selected point</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds an elastic mount between two selected parts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edit</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Ground parts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edit {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>These make another type of contact. Add a new one.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>That is not a working joint of this study.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>That is not a part of the studied assembly.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{}: select it in the 3D view or in the tree.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its label in the tree and in the results</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Name</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Type</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Simple, endless shapes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Uses planes, spheres and cylinders in place of the parts&apos; solids</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Let &apos;{}&apos; move freely</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A part with no joint stands still unless it is freed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Replaces</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edit collision</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add collision</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Collide</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Collision</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>All parts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Includes the parts that are drawn later</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Let move freely</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tick or pick at least two parts.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Give it a name.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The name &apos;{}&apos; is taken. Give another.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>No surfaces rub in this type of joint. Untick Friction.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>This freedom slides. Use a spring between two points.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Put the expression in Magnitude, since the components turn with the part.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Import CSV…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Copies the first two columns of a text file into the study</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} points</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Value</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Import Table</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tables (*.csv *.tsv *.txt);;All files (*)</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Which column holds the time, position or speed?</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Which column holds the values?</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How is this number meant?</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{}&apos; in the table is not a number.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>None</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Constant</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Formula</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Moves</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Table</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Spreadsheet</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sheet</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>a formula of {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} and channels of motion, such as Crank.position</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A formula of {}. Numbers without a unit are SI.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Choose a variable, or type a channel such as Crank.position</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{}&apos; is in no study. Drag it into one.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Body Settings</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Joint Settings</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Set in the property editor to {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pick</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Select it in the 3D view or in the tree.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The law has no value at t = {} s.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} to {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>- - speed, up to {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Ground</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes the next face, edge, vertex or part that is selected</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes the next joint that is selected, or the one nearest to a face</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows the numbers, which are in world axes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>not picked</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes this from the next face, edge or vertex that is selected</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Joints with motors</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>With no joints, a hand from outside leads the point.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>the path</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>follows {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>given</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes the next sketch or edges that are selected</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Waypoint {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds each vertex, edge or face that is selected next</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Select the sketch, or the edges, that it is to follow.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Select the points that it is to go to, in turn.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Laws of time</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Waypoints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A sketch or edges</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keeps the numbers as they are, whatever becomes of the shape</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Untie</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>That gives no point. Pick a vertex, an edge or a face of a part.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>That gives no direction. Pick an edge, or a flat or cylindrical face.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Reverses the direction</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes the direction of the next edge or face that is selected</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>All</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds what is selected next in the 3D view or the tree</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Advanced</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} Options</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>a time or a condition</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Set {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Young&apos;s modulus: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Flexible Options</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pick a face of &apos;{}&apos;.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds the face that is selected next to those that this acts on</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Clear</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>automatic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Seat of {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tick or pick at least one in the list.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Parts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{}&apos; is no longer a part. Untick it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Joints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Some of these joints turn and some slide. Give each kind its own settings.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>No surfaces rub in {}.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A gearbox: its shafts get nothing but torques.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pitch radius: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lead angle of &apos;{}&apos;: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} must be a constant.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} is still missing.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Choose a spreadsheet.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>First part</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Second part</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>First point</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Second point</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Length</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Width</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Height</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>select the part, a face or an edge of its outline, or a sketch</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Part</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Against</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cam</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Follower</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>select its roller, its face, or a vertex for a knife edge</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>select a sketch or an edge</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>select a vertex, or something round for its centre</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The other pick refers to {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} (given curves)</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} (lost)</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edges of the outlines: {} and {}.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>They can touch at {} levels.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edges of the curve: {}.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Second axis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Second radius</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gearbox housing</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Components</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Centre of mass</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Where the joint is shown. Type a value to move it there.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Click to free, lock or drive the joint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A speed, a position to hold, or a formula such as 20 deg * sin(3*t)</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Peak effort</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What the drive or the lock takes in the run. Click to plot it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>One coefficient, or static / kinetic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lower stop</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The lowest position; empty for none</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Upper stop</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The highest position; empty for none</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>End stops</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Initial position</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Output step</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>On at</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Off at</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Depends on</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Turns with the part</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>May slip</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Turns with the cable</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pass them on a spline</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pause at corners</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Merge into one body</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Young&apos;s modulus</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Poisson&apos;s ratio</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Yield strength</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Peak torque</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Continuous torque</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Also parts that share a joint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Absolute position</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Use the assembly&apos;s motions</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Spring and Damper</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Joint Effort</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Profile Contact</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solid Contact</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cam and Follower</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Path Drive</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>massless</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>stands still</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Freedoms</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Click one to wiggle it</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Of the Selection</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Dimensions</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Bodies</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Path Drives</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Contacts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Probes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Collisions</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Motor of {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Margin of Holding</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lowest Frequency</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} and {} more</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Idle spin of {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Free motion of {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{}, which is driven, moves {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} moves {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edit study</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Vary</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>or type its name</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add Parameter</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Run</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solve on</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Mend what is marked N{WARNING SIGN}.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Set up {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{}&apos; is still running. Cancel it, or wait.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The study cannot be read</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stores this in the study; the design is not changed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Apply Repairs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Opens &apos;{}&apos;</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Mend</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Apply repairs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Remove repairs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Select its first end, then each pulley or eye, and then its other end.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds what is selected next to the end of the route</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Further waypoints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Moves it up</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Remove</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes the next face, edge or vertex that is selected in its place</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>If it can turn</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Yes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>No</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stored repairs: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Drag to move the animation. Ctrl and the wheel zoom; a double click resets.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Curves</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Summary</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>My units</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Table as CSV…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Table to a Spreadsheet</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Measure</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Heat map</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Histogram</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Progress</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>There is nothing to plot.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Failure</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs of {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Peaks</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lists the peaks and RMS values in place of the curves</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>My units, rpm</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>SI units</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Events</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Compare</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Draws other runs over this one</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cannot export</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>URDF for ROS…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>MJCF for MuJoCo…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Animated glTF…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Leave out the joints that the format cannot hold</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>glTF shows a run of the study as it is now. Run it first.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Export</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Curves as CSV…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Picture as PNG…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Picture as SVG…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Curves to a Spreadsheet</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Summary to a Spreadsheet</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Check a channel on the left to plot it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Export {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Exported to {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Curves of {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>This result has no summary.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Summary of {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Find a channel</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Clears every check box</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A double click plots this, and goes to its peak.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>* Statics leaves this open; equally stiff bearings are assumed.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>run {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Run again, or run another study</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} rows of {} values are too many for a spreadsheet. Export CSV instead.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Export to spreadsheet</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>End time</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Density where the material has none</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gravity</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>General</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>New Studies</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gravity pulls towards</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Existing studies keep their own settings, which are saved in their documents.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{}&apos; has no result. Run it first.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Press Run, or the green triangle to run and play.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Not run yet</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{}: peak {:.4g} {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Out of date: another version solved this. Run it again.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Out of date: the design or the study has changed. Run it again.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Dynamic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Kinematic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Static</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Does it hold?</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Natural frequencies</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shaking forces</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Linkage report</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Chooses the joint that is moved through its travel, or whose turns are the cycle</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Chooses the analysis, and runs it</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Analysis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Joint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sweep</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add Measure</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keep the curves</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stores the measured channels of every run, to overlay</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The same seed draws the same samples</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Samples</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Seed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add a parameter to vary.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add a measure: one number to take of each run.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} runs are too many. Take fewer values.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A tolerance study of {} runs.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A grid of {} runs.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>From the present design</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Everywhere in the bounds</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Search</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Most runs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Optimise</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Goal</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Choose Measure</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>As small as possible</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>As large as possible</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Constraints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add Constraint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Choose the measure that is to improve.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The design stays as it is until you apply the optimum.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Fit to a Path</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Use Selection</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes the selected sketch, edges or points as the path</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The driven joint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>In order, at equal steps</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Asks for the points to be met at equal steps of the driver</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Driver</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>First add a probe at the point that is to follow the path.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Select a sketch or some edges, and click Use Selection.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The pins move freely. To apply the result, add the dimensions that place them.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Motors</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Mobility</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Warnings ({})</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Balance of loads: error {:.2g} of a typical load</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Energy error: {:.2g} of the energy exchanged</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Largest constraint error: {:.2g} m or rad</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Accuracy: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>and {} more</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Events ({})</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>With the free package numba, runs give the same answers many times faster. It is downloaded from the internet, and takes about 200 MB in your FreeCAD user folder.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Install numba</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>numba would save about {:.0f} s of this run.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Installing numba. You can go on working.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>numba is installed, and the next run uses it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Resume</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gives the design these values, as one undo step</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Set Up…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The outcome is stored once you finish your edit</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>New</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Run {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cancelled. Nothing was stored.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The run failed. {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>This study has no sweep yet</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>There is no outcome yet</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Out of date: the design or the set-up has changed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Interrupted</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Apply Optimum</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Apply Selected Run</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Apply Run {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Applied {}. Undo takes it back.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cancel Run</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stores these repairs in the study and runs it; the design is not changed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Play</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Suppress</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Plot</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Refers to {}, which was deleted</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Export CSV…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Run Again</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Estimate Accuracy</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs the study again, and once more with finer steps</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cannot go on</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The result is stored once you finish your edit</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solves the study, and stores the result in it</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Change analysis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A linkage report needs a joint that turns or slides.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Change end time</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cancelled</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nothing was stored.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The run failed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Run study</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solved</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solved to {} s</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The motion up to {} s is stored, and can be played.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Apply Repairs will:</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The model must be mended first</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>New study</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Show</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Forces</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Torques</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Velocities</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Contacts of solids</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stuck (red) or slipping (green)</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stress and deflection</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Traces</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows applied forces, and those of joints and contacts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows applied torques and joints&apos; moments, with two heads</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows the velocities of centres of mass and probes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows the points at which solids touch, and their forces</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Marks friction that holds with a cube, and slipping with a ball</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows flexible parts deformed, and coloured by their stress</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows the paths of the probes and of traced points</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Trace Selection</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds the paths of the points picked on the parts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{}, longest {:.5g} {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{}: none</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Peak of {}: {:.5g} {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cancel Export</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The export was cancelled.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keep This Pose</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Moves the design&apos;s parts to this frame, as one undo step</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Goes to an event or to a peak load</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Jump</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Draws loads and traces, saves a video, or keeps this pose</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Saves the motion as it looks now, as an MP4 or a GIF</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Export Video…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>First click a point of a moving part, or the part in the tree.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keep pose</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Export Video</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Moves through the frames; the arrow keys step by one</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Plays the motion, after a run if the study has changed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Puts the parts back as they are drawn</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Loop</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sets the seconds of motion shown in each second</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Steps one frame back</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Steps one frame forward</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Time</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pause</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>,</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Above</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Absolute</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Action</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Acts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Actuator</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Alias</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Always</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Angle</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Angular velocity</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Anticlockwise</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Area</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>As assembled</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>As drawn</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Axial damping</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Axial stiffness</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Axis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Axis Distance</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Axis distance</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Axis2</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Backlash</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Below</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Belt</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Blended</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Body</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Bodysettings</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Box Plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Box plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Bushing</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>By</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cable</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cells</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Circle Cylinder</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Circle Plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Circle cylinder</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Circle plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Clash</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Clashcheck</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Clockwise</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Com</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Compliance</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Compressed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Constraint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Contact</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Continuous</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cubic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Curve2</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Deflected</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Deflection</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Displacement</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Drawn</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Element size</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Equilibrium</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Excluded</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Flexible</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gearbox</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Grips</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Hand</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Held</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Helix angle</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Housing</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Housing2</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Jointed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keeps orientation</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Left</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Linearmodel</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Mimic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Model</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Modes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Modulus</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Multiplier</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Optimisation</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Original</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Payload</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Make a part flexible, and run the study to see this.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Click the coloured part to choose a point.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Deflection x</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Enlarges the deflection that is shown; 1 is true size</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Goes to the place and the time of the part&apos;s peak stress</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Peak</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>CSV…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pitch</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pressure angle</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pretension</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Rating</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Reduction</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Rest to rest</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Reverse</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Reverse thrust radius</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Right</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Roll</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Rotation</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Route</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Seats</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Smooth</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solid</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solids</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solids2</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Starts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stuck</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Timed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tool axis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Top speed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Curve</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cycles</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cycloidal</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cylinder Plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cylinder axis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cylinder plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cylinder point</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cylinder radius</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Slider</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cylindrical</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Ball</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>One body</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Find Joints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Proposal</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Click a row or a part to see it. OK adds what is ticked.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Joints found: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>No joints were found beyond those that the design has.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Parts that move as one</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nothing holds {}. Such parts stay where they are.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Damping</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Decimal</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Density</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Derivative</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Description</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Direction</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Distance</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Dof</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Drag</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Drive</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Duration</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Dwell</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edge</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edges</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Efficiency</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} freedoms are undriven: hold them?</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>1 freedom is undriven: hold it?</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Locks {} as shown, so that a run reports what holding takes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>At the stop of {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Locks hold every part</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Drag a part, or jog &apos;{}&apos;:</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Drag a part, or pick a row</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Effort</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Results</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stress</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Free Body</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Equations</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Interactions</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Roadmap</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sweeps</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>FEM</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Linear Model</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Report</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Run the study to see this.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Install…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>This needs a library that your FreeCAD lacks.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Exponent</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Extend</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>First</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Fixed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Flow</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Locked</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Driven</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keyed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Powered</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Follows</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Keys: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} set the same freedom. Free one of them.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Create Analysis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>At the worst instant</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Where the part&apos;s loads add up to most, and not where the time bar is</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Load</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Force</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Moment</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows the loaded part alone in the FEM workbench, until you come back</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Open in FEM</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Makes the analysis again, with the chosen load on the selected faces</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Put Load on Selected Faces</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{}&apos; is ready to mesh and solve.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Faces can be chosen only on a part that is one solid.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>First choose a load, and select faces of &apos;{}&apos; in the assembly.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Free</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Freedom</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Friction</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gear</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Global</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Grounded</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Harmonic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Hold</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Hollow</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Hollow2</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Impact law</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Import motions</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Weight</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Inertia</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Initial</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Initial velocity</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Inside</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Integral</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Interpolation</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Jointsettings</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Kind</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Kinetic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lead</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Leave out</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Limit</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Limits</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Line on Plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Line on plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Linear</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Local</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Made from</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Magnitude</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Mass</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Massless</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Max</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Maximise</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Measure length</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Measure thrust radius</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Measures</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Merge</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Min</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Minimise</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Modified sine</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Modified trapezoid</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Monotone</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Motor</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Newton</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>No load speed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Objective</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Of</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Off</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>On</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Other</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Outside</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pair</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Parallel</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Path</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Periodic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pin Slot</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pin in Slot</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pin in slot</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pin slot</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Planar</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Plane normal</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Plane point</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point Cylinder</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point Line Distance</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point Plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point cylinder</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point line distance</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point on Curve</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point on Line</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point on Plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point on curve</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point on line</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point on plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Point2</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Points</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Poisson</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Polynomial</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Polynomial 4567</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Position</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Preload</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Prismatic</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Probe</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Profile</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Profile2</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Proportional</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Rack Pinion</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Rack pinion</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Radial damping</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Radial stiffness</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Radius</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Radius2</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Ramp</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Ratio</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Relative</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Released</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Repair</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Repairs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Repeat</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Rest angle</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Rest length</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Restitution</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Revolute</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Rotor inertia</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>S curve</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Screw</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Screw Coupling</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Screw coupling</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Second</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Segment</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Segments</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Servo</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Settings</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shown as</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Side</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Check</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sets the depth below which an overlap may pass</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Clearance</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finds the least distance of the two selected parts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Ignore</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lets the two selected parts overlap, or one part overlap any</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Select two parts to measure or ignore them.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Time, s</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Size</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Has the two parts of this clash touch by their solids from now on</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Make Contact</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Clearance of {0} and {1}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Ignore {0}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Ignore {0} with {1}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>First select two parts, in the view or in the tree.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Check again to apply this.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Check clashes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Clashes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Least Clearances</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Overlaps as Drawn</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Clashes: {1}, to a tolerance of {0}. Click one to see it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>No clash, to a tolerance of {0}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>No clash seen, but the samples are too far apart to be sure</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add contact</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{0}&apos; and &apos;{1}&apos; now collide. Run the study again to see that.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Slide</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Slips</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Slot direction</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Slot length</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Slot normal</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Slot point</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Slot width</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sphere Cylinder</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sphere Plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sphere Sphere</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sphere cylinder</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sphere plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sphere sphere</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Spherical</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Spline</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Spring damper</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stall torque</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Step</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stiffness</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stretched</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Study</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Support</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Switch</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Symbols</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Synthesis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Target</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tension</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Thrust radius</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tilt</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tilt damping</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tilt stiffness</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tolerance</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Torque</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Torsion Spring</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Torsion spring</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Translational</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Trapezoid</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Travel</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Travel2</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Turn</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Twist damping</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Twist stiffness</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Undeformed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Unit</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Universal</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Vector</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Velocity</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Viscous</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Waypoint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Worm</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Wrap</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>X</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>X axis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>X unit</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Y</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Y axis</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Y unit</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Yaw</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Z</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Zero</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Removes this</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{}, now {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Steps</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>List</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Uniform</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Normal</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Steps and lists make a grid. Uniform and normal scatter make a tolerance study.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How many values</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source> values</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>to</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sets the time at which the run ends</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The end time must be above zero, such as 2 s or 50 ms.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The standard deviation</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Fill in the values.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The lower bound must be below the upper one.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>This computer</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Dask cluster</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>All {} cores</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cores: </source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The address of the cluster&apos;s scheduler</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Give the address of the cluster&apos;s scheduler.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stopped after {} of {} runs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} runs, of which {} failed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{} runs, all solved</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>No optimum was found in {} runs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Optimum after {} runs: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stopped after {} runs, with {} so far</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Least</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Mean</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Greatest</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Deviation</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>This needs a dynamic, kinematic or static run.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The result of &apos;{}&apos; is out of date. Run it again first.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Write Report</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>As it moves</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>In the plane</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>In space</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Fold massless links</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Draws a massless link and its joints as one edge</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Count</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Find</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The motion</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Relative, of the joints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Absolute, of the bodies</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Derives the reactions of the checked joints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes switched joints and drives as they are then</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Type a new name, or a formula such as m L^2/3.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>LaTeX…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Python Script…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Reset</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes back all names, formulas and releases</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Coordinates</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Release</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Export Equations</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edit equations</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The stored result has lost its model. Run it again.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A mode has no loads. Choose another analysis.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>No part moves in this study.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Cuts the checked parts free, as one group</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Hide other parts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Export SVG…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Check the parts that are to be cut free.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stop</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Try Again</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Open in Browser</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Report…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Written, but the run failed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Written</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Symbol</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Equals</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Meaning</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Not in these equations</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pick Again</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pick again</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{}&apos; followed {}, which is no longer there.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes the next face, edge or vertex that is selected</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Click what stands in for it in the 3D view.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The output step gives {:.2g} samples a turn, too few to plot.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Use Automatic Step</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Turn Gravity to {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lock These Joints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Makes this change in the study, and runs it again</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Missing Library</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>This needs {}, which your FreeCAD lacks. Install downloads it from the internet into your FreeCAD user folder.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Install</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Installing {}.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{0}, {1}: switched off</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{0}, {1}: friction {2:g}, restitution {3:g}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Choose two different parts for the pair.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{0}&apos; and &apos;{1}&apos; are listed twice. Remove one of the pairs.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gives two parts values of their own, or switches their contact off</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Switched off</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lets these two parts pass through each other</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>As in the design</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gives the parts this material&apos;s density in this study</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Material</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>, at {} where no material is assigned</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Mass: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>In all: {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Motion</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Makes the dock taller, or low again</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Hides the dock; Run, Play and Plot bring it back</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finish or cancel the open task panel first.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The parts move once the task panel is closed.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Waiting for the solver</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The stored result cannot be read</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Format</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Size, pixels</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Frames a second</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Speed</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>From and to</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>It lasts {:.3g} s, and shows the parts as the view does now.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Hold undriven freedoms</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>It makes the path &apos;{}&apos;. Edit that first.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Drive and Motor…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Friction…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>End Stops…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Has the drives take the mechanism through the shown pose at this time</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Key Pose at</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes away the key at this time</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Delete Key</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Blend</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Passes through the keys without resting at each</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Blend keys</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Key at {:g} s: click to show it, or drag it to another time</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Move key</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Key pose</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Delete key</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{}&apos; must be a constant.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>&apos;{}&apos; is drawn at {}, which is outside that stop. Stops are positions, not travels.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Give one coefficient, or static / kinetic as in 0.2 / 0.15.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Robots (*.urdf)</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pole, 1/s</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Hz</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Damping ratio</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Picture…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Matrices for MATLAB or Octave…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Matrices for NumPy…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Matrices as CSV…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A force&apos;s value, a motor&apos;s stall torque, a servo&apos;s target or a drive&apos;s acceleration</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>These help to hold the pose, and are exported too</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The drawn pose</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The equilibrium</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A time of the run</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Friction holds joints at rest</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Input</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Output</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>More inputs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>About</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Add a force, motor, servo or drive to get a Bode plot.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Edit linear model</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>von Mises stress, {}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Deflection x {:g}</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{}: peak {} at the purple dot</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Body</name>
    <message>
        <source>Body Settings</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sets the mass of the selected parts, frees or merges them, or makes them flexible</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_ClashCheck</name>
    <message>
        <source>Check Clashes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finds the parts that interfere during the run, and the least clearances</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Collide</name>
    <message>
        <source>Collide</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Has the selected parts, or all, touch by their solids</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Drive</name>
    <message>
        <source>Drive</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Imposes a motion on the selected joint, and finds the effort it takes</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Equations</name>
    <message>
        <source>Equations of Motion</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Derives the equations in symbols, and exports them</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Export</name>
    <message>
        <source>Export…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Writes the study as URDF or for MuJoCo, or its run as glTF</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_FemAnalysis</name>
    <message>
        <source>Loads to FEM</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Makes a FEM analysis of a part, with its loads at an instant of the run</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_FindJoints</name>
    <message>
        <source>Find Joints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Proposes joints, rigid groups and a ground from the pins, bores and faces</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_FreeBody</name>
    <message>
        <source>Free-Body Diagram</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows all loads on the selected parts, at any instant of the stored run</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Friction</name>
    <message>
        <source>Friction</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gives dry friction to the selected joints</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Ground</name>
    <message>
        <source>Ground</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Holds the selected parts still in this study</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Harmonics</name>
    <message>
        <source>Shaking Forces</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finds the harmonics of the loads on the ground</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Hold</name>
    <message>
        <source>Check Holding</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finds whether friction holds this pose, and by what margin</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_InitialVelocity</name>
    <message>
        <source>Initial Velocity</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sets how fast the selected joint or part starts</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Interactions</name>
    <message>
        <source>Diagram of Interactions</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Counts equations against unknowns, and says whether the problem is planar</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_JointTable</name>
    <message>
        <source>Joints and Poses</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lists the joints to lock or drive them, and lets you drag parts and key poses</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_LinearModel</name>
    <message>
        <source>Poles and Bode Plot</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finds the linear model of small motions, and exports its matrices</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Linkage</name>
    <message>
        <source>Linkage Report</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Moves one joint through its travel: ranges, dead points and transmission angles</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Modes</name>
    <message>
        <source>Natural Frequencies</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finds the modes of vibration about the resting pose</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_NewStudy</name>
    <message>
        <source>New Study</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Adds a study of the selected assembly, or of the document&apos;s main one</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_OpenFloatingRobot</name>
    <message>
        <source>Open Floating Robot...</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Opens a URDF file, with its root link free</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_OpenRobot</name>
    <message>
        <source>Open Robot...</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Opens a URDF file, with its root link grounded</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Optimisation</name>
    <message>
        <source>Optimise…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finds the dimensions or settings that make a measure least or greatest</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Overview</name>
    <message>
        <source>Study Overview</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows the study&apos;s masses, freedoms, warnings and run settings</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Play</name>
    <message>
        <source>Play</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs the study if need be, and plays its motion</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Plot</name>
    <message>
        <source>Plot</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Shows the curves and the summary of the study&apos;s stored result</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Report</name>
    <message>
        <source>Report…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Writes the study, its results and its working as one HTML file</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Roadmap</name>
    <message>
        <source>Roadmap</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finds what to cut free, and which theorem gives an unknown</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Run</name>
    <message>
        <source>Run</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Solves the study, and stores the result in it</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Stop</name>
    <message>
        <source>End Stops</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Limits the travel of the selected joint</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Sweep</name>
    <message>
        <source>Sweep…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs the study over a range of dimensions or settings, or over their tolerances</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_SwitchJoint</name>
    <message>
        <source>Switch Joint</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Releases or makes the selected joint at a time, or on a condition</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Synthesis</name>
    <message>
        <source>Fit to a Path…</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Finds the dimensions with which a probe follows the selected sketch or edges</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Multibody_Transmission</name>
    <message>
        <source>Transmission</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sets the efficiency, teeth or pretension of the selected gears, worm or belt</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>QObject</name>
    <message>
        <source>Multibody</source>
        <translation type="unfinished"></translation>
    </message>
</context>
<context>
    <name>Workbench</name>
    <message>
        <source>Cams and Profiles</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Springs and Cables</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Forces</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Multibody Dynamics</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Simulates the motion, loads and friction of assemblies</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Multibody</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Robots</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Examples</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Study</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Bodies</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Joints</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Contacts</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Drives, Friction and Stops</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Analyses</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Results</source>
        <translation type="unfinished"></translation>
    </message>
</context>
</TS>
