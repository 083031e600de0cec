"""Puts a NumPy array into a scene as smoke, and follows its height. Usage: puff.py SCENE.lua"""

import ctypes as c
import os
import sys

import numpy as np

billow = c.CDLL("libbillow.so")
billow.bw_script_scene.restype = billow.bw_sim_plan.restype = c.c_void_p
DENSITY, TEMPERATURE = 0, 1  # of bw_field


class Error(c.Structure):
    _fields_ = (("status", c.c_int), ("message", c.c_char * 1024))


class Options(c.Structure):
    _fields_ = (
        ("devices", c.c_char_p),
        ("threads", c.c_int),
        ("cluster", c.c_void_p),
        ("identity", c.c_uint64),
        ("start", c.c_int),
    )


def call(name: str, *arguments: object) -> None:
    error = Error()
    if getattr(billow, name)(*arguments, c.byref(error)) != 0:
        sys.exit(error.message.decode(errors="replace"))


script, sim, extent = c.c_void_p(), c.c_void_p(), (c.c_int * 3)()
call("bw_script_load", os.fsencode(sys.argv[1]), None, 0, c.byref(script))
call("bw_sim_create", c.c_void_p(billow.bw_script_scene(script)), c.byref(Options()), c.byref(sim))
billow.bw_field_extent(c.c_void_p(billow.bw_sim_plan(sim)), DENSITY, extent)  # a plan starts with its grid

nx, ny, nz = extent
z, y, x = np.indices((nz, ny, nx)) + 0.5
puff = np.exp(-((x - nx / 2) ** 2 + (y - ny / 5) ** 2 + (z - nz / 2) ** 2) / (ny / 12) ** 2).astype(np.float32)
call("bw_sim_write", sim, DENSITY, puff.ctypes)
call("bw_sim_write", sim, TEMPERATURE, (200 * puff).ctypes)

for frame in range(1, 13):
    call("bw_sim_advance", sim)
    call("bw_sim_read", sim, DENSITY, puff.ctypes)
    print(f"frame {frame}: height {np.average(y, weights=puff):.2f} cells")

billow.bw_sim_destroy(sim)
billow.bw_script_destroy(script)
