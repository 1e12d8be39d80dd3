"""The colours of the drawings. Each reads against its theme's paper, also without colour vision."""

COLOURS = {
    "light": {
        "paper": "#ffffff",
        "ink": "#1d2330",
        "faint": "#5c6675",
        "fill": "#e6ebf2",
        "marked": "#ffe9a8",
        "weight": "#1b7a43",
        "applied": "#1b7a43",
        "joint": "#1559b8",
        "contact": "#a85a00",
        "drive": "#c42136",
        "inertia": "#8540b0",
    },
    "dark": {
        "paper": "#23272e",
        "ink": "#e8ebf0",
        "faint": "#a7b0bd",
        "fill": "#39414d",
        "marked": "#66541a",
        "weight": "#66d193",
        "applied": "#66d193",
        "joint": "#7db5ff",
        "contact": "#f5b15c",
        "drive": "#ff8793",
        "inertia": "#d2a1f5",
    },
}
