-- The heated cavity: a unit square of air between a warm wall and a cool one. Nothing varies along Z, so 4 cells do.
local cells = param("cells", 128)
local rayleigh = param("rayleigh", 1e5)
local prandtl = 0.71

return {
  domain = {
    size = {1, 1, 4 / cells}, origin = {0, 0, 0}, resolution = cells,
    walls = { all = "stick", left = { temperature = 0.5 }, right = { temperature = -0.5 },
              back = "slip", front = "slip" },
  },
  time = { fps = 1, frames = 100 },
  fluid = {
    buoyancy = 1,
    viscosity = math.sqrt(prandtl / rayleigh),
    conduction = 1 / math.sqrt(prandtl * rayleigh),
  },
}
