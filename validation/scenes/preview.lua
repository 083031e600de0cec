-- An everyday plume, to be run at several frame rates and resolutions.
return {
  domain = { size = {1, 2, 1}, resolution = param("cells", 128) },
  time = { fps = param("fps", 24) },
  fluid = { vorticity = 2, cooling = 1, fade = 0.2 },
  emitters = { { shape = sphere(0.12), position = {0, 0.25, 0}, density = 4, temperature = 200 } },
}
