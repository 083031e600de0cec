"""Other people's answers, by Reynolds or Rayleigh number."""

# U. Ghia, K. N. Ghia and C. T. Shin, J. Comput. Phys. 48 (1982): u on the lid-driven cavity's vertical centre line, at
# these y, and v on its horizontal one, at these x.
LID_PLACES = {
    "u": [0.0547, 0.1016, 0.1719, 0.2813, 0.4531, 0.6172, 0.7344, 0.8516, 0.9531],
    "v": [0.0625, 0.0938, 0.1563, 0.2344, 0.8047, 0.8594, 0.9063, 0.9453, 0.9688],
}
LID_VELOCITY = {
    100: {
        "u": [-0.03717, -0.06434, -0.10150, -0.15662, -0.21090, -0.13641, 0.00332, 0.23151, 0.68717],
        "v": [0.09233, 0.12317, 0.16077, 0.17527, -0.24533, -0.22445, -0.16914, -0.10313, -0.05906],
    },
    1000: {
        "u": [-0.18109, -0.29730, -0.38289, -0.27805, -0.10648, 0.05702, 0.18719, 0.33304, 0.46604],
        "v": [0.27485, 0.32627, 0.37095, 0.32235, -0.31966, -0.42665, -0.51550, -0.39188, -0.21388],
    },
}

# The Taylor-Green vortex at Re 1600, from the 512^3 spectral reference that PetIBM ships: the mean of |u|^2 / 2 by
# time, and the peak of its rate of loss.
VORTEX_ENERGY = {
    0: 0.125000,
    2: 0.123917,
    4: 0.121508,
    6: 0.113581,
    8: 0.098290,
    9: 0.086404,
    10: 0.074479,
    12: 0.054442,
    14: 0.041315,
    16: 0.032513,
    18: 0.026089,
}
VORTEX_PEAK_TIME, VORTEX_PEAK = 8.97, 0.01286

# G. de Vahl Davis, Int. J. Numer. Methods Fluids 3 (1983): the heated cavity's mean Nusselt number.
PRANDTL = 0.71
NUSSELT = {10_000: 2.243, 100_000: 4.519}
