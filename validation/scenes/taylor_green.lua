-- The Taylor-Green vortex at Re 1600: eight smooth eddies that break down into turbulence.
local sin, cos, side = math.sin, math.cos, 2 * math.pi

return {
  domain = {
    size = {side, side, side}, origin = {0, 0, 0}, resolution = param("cells", 256),
    walls = { all = "periodic" },
  },
  time = { fps = 4, frames = 72 },
  fluid = { viscosity = 1 / 1600 },
  initial = {
    velocity = {
      function(x, y, z) return sin(x) * cos(y) * cos(z) end,
      function(x, y, z) return -cos(x) * sin(y) * cos(z) end,
      0,
    },
  },
}
