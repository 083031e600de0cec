-- The scene of the files beside it, which every later version must open.
return {
  domain = { size = { 0.6, 0.8, 0.5 }, resolution = 8 },
  emitters = {
    { shape = sphere(0.15), position = { 0, 0.2, 0 }, density = 5, fuel = 3, temperature = 400, color = { 1, 0.5, 0 } },
  },
}
