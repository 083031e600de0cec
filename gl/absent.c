#include "sim/device.h"

const bw_backend bw_gl_backend = {"gl", .absence = "OpenGL; install python3-glad"};
