-- Eddies that drift at (1, 1, 1) m/s. Exactly, they keep their shape and decay as exp(-8 pi^2 viscosity t).
local cells = param("cells", 128)
local sin, cos, tau = math.sin, math.cos, 2 * math.pi

return {
  domain = { size = {1, 1, 4 / cells}, origin = {0, 0, 0}, resolution = cells, walls = { all = "periodic" } },
  time = { fps = 4, frames = 1 },
  fluid = { viscosity = param("viscosity", 0.01) },
  initial = {
    velocity = function(x, y, z)
      return {1 + sin(tau * x) * cos(tau * y), 1 - cos(tau * x) * sin(tau * y), 1}
    end,
  },
}
