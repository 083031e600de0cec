-- The lid-driven cavity: a unit square whose lid slides at 1 m/s. Nothing varies along Z, so 4 cells do.
local cells = param("cells", 128)
local reynolds = param("reynolds", 1000)

return {
  domain = {
    size = {1, 1, 4 / cells}, origin = {0, 0, 0}, resolution = cells,
    walls = { all = "stick", top = { velocity = {1, 0, 0} }, back = "slip", front = "slip" },
  },
  time = { fps = 1, frames = 60 },
  fluid = { viscosity = 1 / reynolds },
}
